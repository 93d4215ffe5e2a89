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

/** Who is asking: a person, or an API token. */
export interface Viewer {
  name: string;
  userId?: string;
  role?: Role;
  permissions: readonly Permission[];
}
