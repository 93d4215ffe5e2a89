const CAUSES: [code: RegExp, cause: string][] = [
  [/TIMEOUT|Timeout|ETIMEDOUT/, "it did not answer in time"],
  [/ENOTFOUND|EAI_AGAIN/, "its name could not be resolved"],
  [/ECONNREFUSED/, "nothing listens there"],
  [/EHOSTUNREACH|ENETUNREACH/, "there is no route to it"],
  [/CERT_HAS_EXPIRED|certificate has expired/, "its TLS certificate has expired"],
  [/ALTNAME|altnames/, "its TLS certificate is for another name"],
  [
    /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)|self.signed|unable to (verify|get)/,
    "its TLS certificate is not trusted; name your authority's certificate in NODE_EXTRA_CA_CERTS",
  ],
  [/WRONG_VERSION_NUMBER|PACKET_LENGTH|wrong version number|packet length/, "it does not speak TLS on that port"],
  [/ERR_SSL|ERR_TLS|EPROTO\b|SSL routines|certificate/, "the TLS handshake failed"],
  [
    /Proxy response \(407\)|Proxy Authentication/,
    "the proxy wants a user and password, as in http://user:password@proxy",
  ],
  [/Proxy response/, "the proxy would not connect to it"],
  [/ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_PRX/, "it closed the connection"],
];

/** Why a peer could not be reached, in words. Nothing when the error is not the network's. */
export function networkCause(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const text = `${error.name} ${(error as NodeJS.ErrnoException).code} ${error.message}`;
  return CAUSES.find(([pattern]) => pattern.test(text))?.[1] ?? networkCause(error.cause);
}
