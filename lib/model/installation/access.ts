export const PERMISSIONS = ["read", "push", "scan", "review", "admin"] as const;
export type Permission = (typeof PERMISSIONS)[number];

export const ROLES = ["viewer", "reviewer", "admin"] as const;
export type Role = (typeof ROLES)[number];

export const ROLE_PERMISSIONS: Record<Role, readonly Permission[]> = {
  viewer: ["read"],
  reviewer: ["read", "push", "scan", "review"],
  admin: PERMISSIONS,
};

export const PERMISSION_MEANINGS: Record<Permission, string> = {
  read: "see everything and export reports",
  push: "send states, plans and saved AWS output",
  scan: "start scans and diagnoses",
  review: "acknowledge, snooze, ignore and sign off",
  admin: "manage accounts, connections, alerts, people and tokens",
};

/** What a person can be set to. */
export type RoleOrNone = Role | "disabled";

export const isDemotion = (from: string, to: RoleOrNone): boolean =>
  to === "disabled" || ROLES.indexOf(to) < ROLES.indexOf(from as Role);

/** Who is asking: a person, or an API token. */
export interface Viewer {
  name: string;
  /** The email address of the person, or of the token's maker. */
  person?: string;
  userId?: string;
  sessionId?: string;
  role?: Role;
  permissions: readonly Permission[];
}
