import { runtime as fleetdiff } from "@/app/runtime";

export const dynamic = "force-dynamic";

const answer = (request: Request): Promise<Response> => fleetdiff().api(request);

export { answer as DELETE, answer as GET, answer as OPTIONS, answer as PATCH, answer as POST, answer as PUT };
