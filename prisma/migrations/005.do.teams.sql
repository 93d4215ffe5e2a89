ALTER TABLE "Account" ADD COLUMN     "sortName" TEXT NOT NULL DEFAULT '';

ALTER TABLE "Finding" ADD COLUMN     "cause" TEXT;

ALTER TABLE "SignOff" ADD COLUMN     "teams" TEXT[] DEFAULT ARRAY[]::TEXT[];

ALTER TABLE "User" ADD COLUMN     "grants" TEXT[] DEFAULT ARRAY[]::TEXT[];

ALTER TABLE "Invitation" ADD COLUMN     "grants" TEXT[] DEFAULT ARRAY[]::TEXT[];

ALTER TABLE "ApiToken" ADD COLUMN     "states" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "teams" TEXT[] DEFAULT ARRAY[]::TEXT[];

CREATE TABLE "Incident" (
    "channelId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "findingIds" TEXT[],

    CONSTRAINT "Incident_pkey" PRIMARY KEY ("channelId","key")
);

CREATE TABLE "GroupGrant" (
    "subject" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "grants" TEXT[],
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "GroupGrant_pkey" PRIMARY KEY ("subject")
);

CREATE INDEX "Incident_accountId_idx" ON "Incident"("accountId");

CREATE INDEX "Finding_status_cause_idx" ON "Finding"("status", "cause");

ALTER TABLE "Incident" ADD CONSTRAINT "Incident_channelId_fkey" FOREIGN KEY ("channelId") REFERENCES "Channel"("id") ON DELETE CASCADE ON UPDATE CASCADE;

UPDATE "Account" SET "sortName" = lower(name);
