"use client";

import type { ReactNode } from "react";
import { useTeamNames } from "@/components/shell/teams";
import type { Fields } from "@/components/ui/form";
import { Field, Row } from "@/components/ui/form";
import { listed } from "@/lib/base/words";
import type { Grant } from "@/lib/model/installation/access";
import { grantIn, ROLES, TEAM_ROLES } from "@/lib/model/installation/access";
import type { Option } from "../ui/form";

export const ROLE_OPTIONS: Option[] = [...ROLES, ["member", "none, only those for teams"]];

export const grantsIn = ({ list }: Fields): Grant[] =>
  TEAM_ROLES.flatMap((role) => list(`${role}Of`).map((team) => ({ role, team })));

export function GrantFields({ grants = [] }: { grants?: string[] }): ReactNode {
  const names = useTeamNames();
  const given = grants.flatMap((text) => grantIn(text) ?? []);
  return (
    <>
      <Row>
        {TEAM_ROLES.map((role) => (
          <Field
            key={role}
            label={`Teams in which they are a ${role}`}
            name={`${role}Of`}
            defaultValue={given
              .filter((grant) => grant.role === role)
              .map(({ team }) => team)
              .join(", ")}
          />
        ))}
      </Row>
      <p className="-mt-2 text-xs text-muted">
        Separated by commas.{" "}
        {names.length > 0 ? `In use: ${listed(names, 20)}.` : "No account or state has a team yet."}
      </p>
    </>
  );
}
