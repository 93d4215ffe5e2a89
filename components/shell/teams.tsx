"use client";

import type { ReactNode } from "react";
import { createContext, use } from "react";
import { OWN_TEAMS } from "@/lib/model/installation/access";
import type { Option } from "../ui/form";

interface Teams {
  /** All that the viewer can see. */
  names: string[];
  hasOwn: boolean;
}

const Context = createContext<Teams>({ names: [], hasOwn: false });

export const TeamsProvider = ({ children, ...teams }: Teams & { children: ReactNode }): ReactNode => (
  <Context value={teams}>{children}</Context>
);

/** Nothing where there is no choice to make. */
export function useTeamOptions(): Option[] {
  const { names, hasOwn } = use(Context);
  if (hasOwn && names.length < 2) return [];
  return hasOwn ? [[OWN_TEAMS, "My teams"], ...names] : names;
}

export const useTeamNames = (): string[] => use(Context).names;
