// A changed order is one finding.

import { describe, expect, it } from "vitest";
import { UNKNOWN } from "@/lib/base/values";
import { fixCode } from "@/lib/code/edit/fix";
import { environmentOf } from "@/lib/code/environments/given";
import { readCode } from "@/lib/code/index";
import { estateOf, judge, reconcile } from "@/lib/engine";
import { comparisonOf } from "@/lib/engine/comparison";
import { recheck } from "@/lib/engine/recheck";
import { rowsOf } from "@/lib/engine/views/rows";
import { findingsOf, inputsOfFiles } from "@/tests/support/cases";
import { changeOf, planWith } from "@/tests/support/plans";
import { fleetWhere } from "@/tests/support/rules";
import { scratch } from "@/tests/support/scratch";

const LIST = "mixed_instances_policy.launch_template.override";

/** `a` is the type a.large, `a2` has a weight, `a?` an unknown one, and `4` asks for four CPUs in place of a type. */
function overrideOf(word) {
  const [, type, number] = /^([a-z]*)(.*)$/.exec(word);
  if (!type)
    return {
      state: { instance_requirements: [{ vcpu_count: [{ min: Number(number) }] }] },
      aws: { InstanceRequirements: { VCpuCount: { Min: Number(number) } } },
    };
  return {
    state: { instance_type: `${type}.large`, weighted_capacity: number === "?" ? UNKNOWN : number },
    aws: { InstanceType: `${type}.large`, WeightedCapacity: number || undefined },
  };
}

const groupWith = (state, aws, plan = undefined, before = state) =>
  fleetWhere(({ web: { group, launcher } }) => {
    const { id } = launcher.state;
    const overrides = (words, side) => words.split(" ").map((word) => overrideOf(word)[side]);
    const policy = (words) => {
      const launch_template_specification = [{ launch_template_id: id, version: "1" }];
      const launch_template = [{ launch_template_specification, override: overrides(words, "state") }];
      return { launch_template: [], mixed_instances_policy: [{ launch_template }] };
    };
    Object.assign(group.state, policy(state));
    const LaunchTemplateSpecification = { LaunchTemplateId: id, Version: "1" };
    group.aws.LaunchTemplate = undefined;
    group.aws.MixedInstancesPolicy = {
      LaunchTemplate: { LaunchTemplateSpecification, Overrides: overrides(aws, "aws") },
    };
    return plan && planWith([changeOf({ ...group, state: { ...group.state, ...policy(before) } }, policy(plan))]);
  });

const isDifference = ({ verdict }) => /drift|pending|phantom/.test(verdict);
const differencesIn = async (files) => (await findingsOf(files)).filter(isDifference);
const keyOf = ({ attributeKey }) => attributeKey.replace(LIST, "");

const FORTY = Array.from({ length: 40 }, (_, at) => `${"mc"[Math.floor(at / 20)]}${"abcdefghijklmnopqrst"[at % 20]}`);
const [FORWARDS, BACKWARDS] = [FORTY.join(" "), [...FORTY].reverse().join(" ")];

describe.each([
  ["a reversal", FORWARDS, BACKWARDS, ["[order]"]],
  ["an insertion at the front", FORWARDS, `x ${FORWARDS}`, ["[40]"]],
  ["a move", "a b c", "b c a", ["[order]"]],
  ["a move with a new weight", "a1 b1 c1", "b1 c1 a2", ["[0].weighted_capacity", "[order]"]],
  ["a move, an addition and a removal", "a b c", "x c b", ["[0].instance_type", "[order]"]],
  ["a removal and an addition elsewhere", "a b c", "b c x", ["[0]", "[3]"]],
  ["another type in one place", "a b c", "a x c", ["[1].instance_type"]],
  ["an insertion before new weights", "a1 b1", "x2 a2 b2", ["[0].weighted_capacity", "[1].weighted_capacity", "[2]"]],
  ["a swap of one type's weights", "a1 a2", "a2 a1", ["[order]"]],
  ["one of a type gone, and one come", "a1 a2", "a2 a3", ["[0]", "[2]"]],
  ["the first of two copies gone", "a b a", "b a", ["[0]"]],
  ["a swap of requirements", "2 4 8", "4 2 8", ["[order]"]],
  ["a changed requirement", "2 4", "2 8", ["[1].instance_requirements.vcpu_count.min"]],
])("%s", (_name, from, to, keys) => {
  it.each([
    ["drift", () => groupWith(from, to)],
    ["pending", () => groupWith(from, from, to)],
  ])("is just that as %s", async (verdict, files) => {
    const found = await differencesIn(files());
    expect(found.map((each) => `${each.verdict} ${keyOf(each)}`).sort()).toEqual(
      keys.map((key) => `${verdict} ${key}`),
    );
  });
});

describe("a changed order", () => {
  it("shows both orders from where they part, and says why it matters", async () => {
    expect(await differencesIn(groupWith("a b c", "a c b"))).toMatchObject([
      {
        attribute: "mixed_instances_policy.0.launch_template.0.override",
        summary:
          "The order of the override blocks of web is […, c.large, b.large] in AWS, and […, b.large, c.large] in the state.",
        values: { state: "a.large, b.large, c.large", aws: "a.large, c.large, b.large" },
        evidence: [expect.stringContaining("priority")],
      },
    ]);
  });

  it.each([
    ["a1 a2", "a2 a1", "a.large (weighted_capacity = 2), a.large (weighted_capacity = 1)"],
    ["2 4", "4 2", "override (vcpu_count.min = 4), override (vcpu_count.min = 2)"],
  ])("tells apart %s", async (state, aws, shown) => {
    expect(await differencesIn(groupWith(state, aws))).toMatchObject([{ values: { aws: shown } }]);
  });

  it.each([
    ["puts it back", ["a b", "b a", "a b", "b a"], ["drift [order]", "pending [order]"]],
    ["asks for it", ["a b", "b a", "b a"], ["drift [order]", "phantom mixed_instances_policy"]],
    ["has an unknown value too", ["a1 b1", "a1 b1", "b? a1"], ["pending [1].weighted_capacity", "pending [order]"]],
  ])("is judged in a plan that %s", async (_name, [state, aws, plan, before], expected) => {
    const found = await differencesIn(groupWith(state, aws, plan, before));
    expect(found.map((each) => `${each.verdict} ${keyOf(each)}`).sort()).toEqual(expected);
  });

  it("does not name a type that the state marks as sensitive", async () => {
    const files = groupWith("hidden b", "b hidden");
    const path = "mixed_instances_policy.0.launch_template.0.override.0.instance_type".split(".");
    const steps = path.map((step) =>
      step === "0" ? { type: "index", value: { value: 0, type: "number" } } : { type: "get_attr", value: step },
    );
    for (const { type, instances } of files["main.tfstate"].resources)
      if (type === "aws_autoscaling_group") instances[0].sensitive_attributes = [steps];
    const found = await differencesIn(files);
    expect(found.map(keyOf)).toEqual(["[order]"]);
    expect(JSON.stringify(found)).not.toContain("hidden");
  });

  it("is one row of the resource's table, and none while the order is kept", async () => {
    const tellingRows = async (files) => {
      const estate = estateOf(await inputsOfFiles(files));
      const group = estate.resources.find(({ type, name }) => type === "aws_autoscaling_group" && name === "web");
      const rows = rowsOf(comparisonOf(estate, group));
      return rows.filter(({ key, status }) => key.startsWith(LIST) && status !== "equal").map(({ key }) => key);
    };
    expect(await tellingRows(groupWith(FORWARDS, BACKWARDS))).toEqual([`${LIST}[order]`]);
    expect(await tellingRows(groupWith("a b", "x a b"))).toEqual([`${LIST}[2]`]);
  });
});

describe("what becomes of a finding", () => {
  it.each([
    ["an order that is restored", ["a b", "b a"], ["a b", "a b"], "passed"],
    ["an order that the state takes over", ["2 4", "4 2"], ["4 2", "4 2"], "closed"],
    ["a type in a position, which turns out to be a move", ["a b", "b x"], ["a b", "b a"], "closed"],
    ["another type in a position, which is now a move", ["a b c", "x b c"], ["a b x", "x b a"], "closed"],
    ["a weight that is put back while the order differs", ["a1 b1", "b1 a2"], ["a1 b1", "b1 a1"], "passed"],
  ])("about %s", async (_name, before, after, outcome) => {
    const found = await differencesIn(groupWith(before[0], before[1]));
    const finding = found.find((each) => keyOf(each).startsWith("[0]")) ?? found[0];
    const estate = estateOf(await inputsOfFiles(groupWith(after[0], after[1])));
    expect(recheck(estate, judge(estate), finding, estate.inputs.workspaces[0]).outcome).toBe(outcome);
  });
});

it("shows the order that each side has, also beside an insertion", async () => {
  const findings = await differencesIn(groupWith("b c a", "c x b a", "c x b a"));
  const { values } = findings.find(({ verdict }) => verdict === "phantom");
  const typesIn = (text) => text.match(/\w(?=\.large)/g).join(" ");
  expect([values.state, values.aws, values.plan].map(typesIn)).toEqual(["b c a", "c x b a", "c x b a"]);
});

describe("fix", () => {
  const blocksOf = (words) =>
    words
      .split(" ")
      .map((word) => `      override {\n        instance_type = "${word}.large"\n      }\n`)
      .join("");
  const codeWith = (overrides) => `resource "aws_autoscaling_group" "web" {
  mixed_instances_policy {
    launch_template {
      launch_template_specification {
        launch_template_id = aws_launch_template.web.id
      }
${overrides}    }
  }
}
`;

  async function fixed(overrides, aws, isChosen = (_finding) => true) {
    const estate = estateOf({ ...(await inputsOfFiles(groupWith("a b c", aws))), withRemedies: true });
    const findings = reconcile(estate)
      .findings.filter(isDifference)
      .map((finding) => ({ ...finding, resource: "aws_autoscaling_group.web" }));
    const code = await readCode(scratch({ ".git/HEAD": "", "main.tf": codeWith(overrides) }));
    const environment = environmentOf(code, {});
    const outcomes = fixCode({
      code,
      environment,
      resources: [],
      findings,
      chosen: findings.filter(isChosen),
      choice: "keep",
    });
    return [...code.files.changed().map(({ after }) => after), ...outcomes.flatMap(({ refusal }) => refusal ?? [])];
  }

  it("keeps no drift that was not chosen", async () =>
    expect(await fixed(blocksOf("a b c"), "c a x b", (finding) => keyOf(finding) === "[order]")).toEqual([
      expect.stringMatching(/would also keep other drift.* add [0-9a-f]{16} to --only/),
    ]));

  it.each(["c b a", "c a x b"])("writes %s, and leaves the template's reference", async (aws) => {
    expect(await fixed(blocksOf("a b c"), aws)).toEqual([codeWith(blocksOf(aws))]);
  });

  it.each([
    ["a comment", `${blocksOf("a")}      # Cheapest.\n${blocksOf("b c")}`],
    [
      "a dynamic block",
      'dynamic "override" {\nfor_each = ["a.large", "b.large", "c.large"]\ncontent {\ninstance_type = override.value\n}\n}\n',
    ],
  ])("declines %s", async (_name, overrides) => {
    expect(await fixed(overrides, "c b a")).toEqual([expect.stringContaining("holds expressions or comments")]);
  });
});
