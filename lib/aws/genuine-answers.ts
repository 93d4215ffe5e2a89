import { buffer } from "node:stream/consumers";
import type { DeserializeMiddleware, HttpResponse } from "@smithy/types";

/** How a whole answer ends: a JSON object, or the XML element that every action wraps its result in. */
const ENDING = /(\}|<\/\w+Response>|<\w+Response[^<>]*\/>)\s*$/;

/** The SDK reads a proxy's page or an empty body as an empty listing, in which everything would seem deleted. */
export const genuineAnswers: DeserializeMiddleware<object, object> = (next) => async (args) => {
  const result = await next(args);
  const response = result.response as HttpResponse;
  if (response.statusCode >= 300) return result;
  const body = await buffer(response.body);
  if (!ENDING.test(body.subarray(-512).toString()))
    throw Object.assign(new Error("the answer is not AWS's; a proxy may be in the way"), { name: "ForeignAnswer" });
  response.body = body;
  return result;
};
