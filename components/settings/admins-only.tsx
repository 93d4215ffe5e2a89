import type { ReactNode } from "react";
import { Empty } from "../ui/layout";

export const AdminsOnly = (): ReactNode => (
  <Empty title="This page is for admins">Ask one to make the change, or to change your role.</Empty>
);
