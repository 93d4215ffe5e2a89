import { instanceTypes } from "@/lib/catalog/listings/instance-types";
import { testRule } from "@/tests/support/rules";
import { architectureMismatch } from "./architecture-mismatch";

testRule(architectureMismatch, {
  fires: "launch-architecture-mismatch",
  says: /x86_64.*m7g.large/,
  nearMiss: "launch-architecture-override-has-own-template",
  unreadable: instanceTypes,
});
