import { Command, Option } from "commander";
import { isInputError, messageOf } from "@/lib/model/errors";
import { EXPORT_SCRIPT } from "@/lib/model/export-script";
import { REPORT_FORMATS } from "@/lib/model/report";
import { printable } from "@/lib/reports/text";
import { version } from "@/package.json";
import { type CheckOptions, runCheck } from "./check";
import { EXIT, FAIL_ON } from "./exit-status";

const CHECK_HELP = `
Examples:
  terraform state pull | fleetdiff check --state -
  fleetdiff check --state s3://states/prod/terraform.tfstate --scope account
  fleetdiff check --plan plan.json --format markdown --fail-on plan-broken
  fleetdiff check --state main.tfstate --aws-json aws --output report.html
  fleetdiff check --group web --region eu-west-1

Exit status:
  0  in sync
  1  error
  2  findings other than notice and unknown
  3  none of those, but something is unknown`;

const program = new Command("fleetdiff")
  .description(
    "Finds real drift, broken launch references and phantom plan changes in AWS fleets managed with Terraform.",
  )
  .version(version)
  .showHelpAfterError("Add --help to see the options.");

program
  .command("check")
  .description("compare states and a plan with AWS; needs no server")
  .option("--state <file...>", "Terraform state: a file, s3://bucket/key, or - for standard input")
  .option("--plan <file>", "plan of the first state, as JSON or text, or Terraform's error text")
  .addOption(
    new Option("--scope <scope>", "account: the states are all there, so report what none claims")
      .choices(["state", "account"])
      .default("state"),
  )
  .option("--group <name>", "ask why one Auto Scaling group does not launch")
  .option("--aws-json <dir>", "read saved AWS CLI output in place of calling AWS")
  .option("--region <region...>", "regions to read (default: those of the states)")
  .option("--profile <name>", "AWS profile")
  .option("--role-arn <arn>", "role to assume")
  .option("--external-id <id>", "external id that the role expects")
  .option("--ignore-file <file>", "ignore rules, as the dashboard exports them")
  .option("--fail-on <list>", `what gives a non-zero exit status, from: ${FAIL_ON.join(", ")}`)
  .addOption(
    new Option("--format <format>", "report format (default: by the output's extension, else text)").choices(
      REPORT_FORMATS,
    ),
  )
  .option("--output <file>", "write the report here")
  .addHelpText("after", CHECK_HELP)
  .action(async (options: CheckOptions) => {
    process.exitCode = await runCheck(options);
  });

program
  .command("export-script")
  .description("print the AWS CLI commands whose output --aws-json reads")
  .action(() => void process.stdout.write(EXPORT_SCRIPT));

program.parseAsync().catch((error: unknown) => {
  process.stderr.write(`fleetdiff: ${isInputError(error) ? "" : "unexpected error: "}${printable(messageOf(error))}\n`);
  if (process.env.FLEETDIFF_LOG_LEVEL === "debug") console.error(error);
  process.exit(EXIT.error);
});
