import { sole } from "@/lib/base/collections";
import { isEmpty } from "@/lib/base/values";
import { listed } from "@/lib/base/words";
import { holdsUnknown } from "@/lib/diff/align";
import { lastSegment } from "@/lib/model/aws/arn";
import { GLOBAL } from "@/lib/model/aws/inventory";
import { type Output, type RemoteState, type State, type Workspace, withoutKeys } from "@/lib/model/terraform";
import type { Context, Examined } from "../context";
import type { Draft } from "../draft";
import type { Holder } from "../subject";
import { holderAt } from "../subjects";

type Producer = Pick<State, "name" | "location" | "outputs">;

/** Files called terraform.tfstate are told apart by their directory. */
function tailOf(path: string): string {
  const steps = path.split(/[\\/]/);
  return steps
    .slice(steps.at(-1) === "terraform.tfstate" ? -2 : -1)
    .join("/")
    .replace(/\.tfstate$/, "");
}

function producerOf(context: Context, consumer: Workspace, { location }: RemoteState): Producer | undefined {
  if (!location) return undefined;
  const others = [
    ...context.workspaces.filter((other) => other !== consumer).map(({ state }) => state),
    ...(context.producers ?? []),
  ];
  const exact = others.find((state) => state.location === location);
  // A state with a known location that is not this one is another state, whatever its name.
  const unlocated = others.filter((state) => !state.location);
  return (
    exact ??
    sole(unlocated.filter((state) => tailOf(state.name) === tailOf(location))) ??
    sole(unlocated.filter((state) => state.name === lastSegment(location)))
  );
}

const outputNamed = ({ outputs }: Pick<Producer, "outputs">, name: string): Output | undefined =>
  Object.hasOwn(outputs, name) ? outputs[name] : undefined;

export function staleOutputs(context: Context, workspace: Workspace): Draft[] {
  return workspace.state.remoteStates.flatMap((remote) => {
    const producer = producerOf(context, workspace, remote);
    if (!producer) return [];
    return Object.entries(remote.outputs).flatMap(([name, copy]): Draft[] => {
      const now = outputNamed(producer, name);
      if (now ? now.digest.$digest[0] === copy.digest.$digest[0] : copy.empty || remote.defaults.includes(name))
        return [];
      const mark = (output: Output | undefined): string =>
        output ? `value #${output.digest.$digest[0]?.slice(0, 6)}` : "(not set)";
      return [
        {
          rule: "remote-output-stale",
          holder: holderAt(workspace, remote.address, GLOBAL),
          attribute: `outputs.${name}`,
          summary: `${producer.name} has ${now ? "changed" : "dropped"} the output ${name} since ${workspace.state.name} last read it.`,
          evidence: ["Outputs can be secrets, so only their digests are compared."],
          values: { state: mark(copy), aws: mark(now) },
          fix: `Plan and apply ${workspace.state.name}, so that what reads the output follows it.`,
        },
      ];
    });
  });
}

const REMOTE_OUTPUT = /^((?:.*\.)?terraform_remote_state\.[\w-]+)\.(?:outputs?\.)?([\w-]+)/;
const NEEDS_A_VALUE = /^(name|roles?|iam_instance_profile)$/;
const sameSource = (a: string, b: string): boolean =>
  withoutKeys(a).replace(/(^|\.)data\./, "$1") === b.replace(/(^|\.)data\./, "$1");

export interface OutputCheck {
  /** What is known of the output, in a sentence. */
  finding: string;
  draft?: Draft;
}

/** Looks up one `terraform_remote_state` reference in the state that produces it. */
export function checkOutput(
  context: Context,
  holder: Holder,
  attribute: string | undefined,
  reference: string,
): OutputCheck | undefined {
  const [, source, name] = REMOTE_OUTPUT.exec(reference) ?? [];
  const { workspace } = holder;
  if (!source || !name || name === "outputs" || !workspace) return undefined;
  const remotes = [...(workspace.plan?.remoteStates ?? []), ...workspace.state.remoteStates].filter((remote) =>
    sameSource(remote.address, source),
  );
  const copy = remotes.find((remote) => outputNamed(remote, name));
  const producer = remotes.map((remote) => producerOf(context, workspace, remote)).find(Boolean);
  const output = producer ? outputNamed(producer, name) : copy && outputNamed(copy, name);
  const place = {
    holder,
    attribute,
    attributeKey: `${source}.${name}`,
    origin: "plan" as const,
    values: { plan: reference },
    cause: `output ${source}.${name}`,
  };
  const from = producer?.name ?? source;

  if (output?.empty && NEEDS_A_VALUE.test(attribute ?? "role")) {
    const finding = `${attribute ?? "A value"} of ${holder.name} reads the output ${name} of ${from}, which is empty.`;
    return {
      finding,
      draft: {
        ...place,
        rule: "remote-output-empty",
        summary: finding,
        fix: `Give the output ${name} a value and apply ${from}, then plan again.`,
      },
    };
  }
  if (output || remotes.some((remote) => remote.defaults.includes(name)))
    return { finding: `${from} has the output ${name}, so the reference only means "known after apply".` };
  if (!producer) {
    const finding = `Whether ${source} has the output ${name} could not be checked, because its state was not given.`;
    return {
      finding,
      draft: {
        ...place,
        rule: "cannot-tell",
        summary: finding,
        fix: `Add the state at ${remotes.find((remote) => remote.location)?.location ?? "that backend"}.`,
      },
    };
  }
  const finding = `${attribute ?? "A value"} of ${holder.name} reads the output ${name}, which ${from} does not have. It can never resolve.`;
  const exported = Object.keys(producer.outputs).sort(
    (a, b) => Number(b.includes(name)) - Number(a.includes(name)) || a.localeCompare(b),
  );
  return {
    finding,
    draft: {
      ...place,
      rule: "remote-output-missing",
      summary: finding,
      evidence: [`${from} exports ${listed(exported, 8) || "nothing"}.`],
      fix: `Add the output ${name} to ${from} and apply it, or read one that it has.`,
    },
  };
}

/** Planned values that are unknown or empty because of a remote-state output. */
export function plannedOutputs({ context, subject }: Examined): Draft[] {
  const { after, references = {} } = subject.change ?? {};
  return Object.entries(references).flatMap(([attribute, sources]) => {
    const value = after?.[attribute];
    const isOpen = holdsUnknown(value) || (isEmpty(value) && NEEDS_A_VALUE.test(attribute));
    return after && isOpen
      ? sources.flatMap((reference) => checkOutput(context, subject, attribute, reference)?.draft ?? [])
      : [];
  });
}
