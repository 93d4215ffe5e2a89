// Only the checks are called. Nothing is sent to any of these addresses.
import { expect, it } from "vitest";
import { allowedAddresses, checkUrl } from "./outgoing";

it.each([
  "http://169.254.169.254/",
  "http://2852039166/",
  "http://0xa9.0xfe.1.1/",
  "http://[fe80::1]/",
  "http://[::ffff:169.254.0.1]/",
  "http://[fd00:ec2::254]/",
  "http://0.0.0.0/",
])("refuses %s", (url) => {
  expect(() => checkUrl(url)).toThrow(/link-local or metadata/);
});

it.each(["https://hooks.example.com/x", "http://10.0.0.5:8080/", "http://127.0.0.1/"])("accepts %s", (url) =>
  expect(checkUrl(url).href).toBe(url),
);

it("refuses other schemes", () => expect(() => checkUrl("file:///etc/passwd")).toThrow(/https:\/\//));

it("refuses a name that resolves to a link-local address", async () => {
  const resolve = async () => [
    { address: "10.0.0.5", family: 4 },
    { address: "169.254.1.1", family: 4 },
  ];
  await expect(allowedAddresses("hooks.example.com", resolve)).rejects.toThrow(/link-local/);
});
