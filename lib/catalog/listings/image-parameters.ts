// The account's parameters that hold an image, whether or not a template names them. Terraform reads them too.

import * as z from "zod/mini";
import { defineListing, FOR_HOUSEKEEPING, maybeText, wasAskedFor } from "../listing";
import { IMAGE_DATA_TYPE, imageAliases } from "./image-aliases";

export const imageParameters = defineListing({
  ...FOR_HOUSEKEEPING,
  kind: "imageParameters",
  noun: "parameters that hold images",
  service: "ssm",
  call: "DescribeParameters",
  input: { MaxResults: 50 },
  optionalInput: { ParameterFilters: [{ Key: "DataType", Values: [IMAGE_DATA_TYPE] }] },
  key: "Parameters",
  isOwnAnswer: wasAskedFor(IMAGE_DATA_TYPE),
  schema: z.object({ Name: z.string() }),
  keep: ({ Name, DataType }) => (DataType === IMAGE_DATA_TYPE ? { Name } : []),
  id: (parameter) => parameter.Name,
  byId: { inputFor: () => ({}) },
  saved: {
    file: "image-parameters",
    lines: `save image-parameters ssm describe-parameters --parameter-filters Key=DataType,Values=${IMAGE_DATA_TYPE} \\
  --query "{Parameters: Parameters, Asked: ['${IMAGE_DATA_TYPE}']}"`,
  },
});

/** Apart from those that launches name, so that one which may not be read leaves no check incomplete. */
export const parameterImages = defineListing({
  ...FOR_HOUSEKEEPING,
  kind: "parameterImages",
  noun: "images in parameters",
  service: "ssm",
  call: "GetParameters",
  key: "Parameters",
  isOwnAnswer: (response) => Boolean(response.Asked) && !wasAskedFor(IMAGE_DATA_TYPE)(response),
  schema: z.object({ Name: z.string(), ImageId: maybeText }),
  keep: imageAliases.keep,
  id: (parameter) => parameter.Name,
  secondTo: imageAliases,
  byId: { inputFor: (name) => ({ Names: [name] }) },
  saved: {
    file: "image-parameter",
    lines: `sed -n 's/.*"Name": "\\([^"]*\\)".*/\\1/p' image-parameters.json 2>/dev/null |
  save_each image-parameter Parameters --names ssm get-parameters`,
  },
});
