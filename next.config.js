/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  images: { unoptimized: true },
  // `npm test` checks the types of everything; doing it again here would only slow the first start.
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: import.meta.dirname },
};
