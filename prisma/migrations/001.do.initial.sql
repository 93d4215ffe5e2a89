CREATE SCHEMA IF NOT EXISTS "public";

CREATE TABLE "Account" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "team" TEXT,
    "mode" TEXT NOT NULL,
    "regions" TEXT[],
    "profile" TEXT,
    "roleArn" TEXT,
    "externalId" TEXT,
    "allStatesPresent" BOOLEAN NOT NULL DEFAULT false,
    "cron" TEXT,
    "timeZone" TEXT NOT NULL DEFAULT 'UTC',
    "nextRunAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "removedAt" TIMESTAMPTZ(3),
    "inputsVersion" INTEGER NOT NULL DEFAULT 0,
    "evaluatedVersion" INTEGER NOT NULL DEFAULT 0,
    "evaluationError" TEXT,
    "snapshotSeq" INTEGER NOT NULL DEFAULT 0,
    "evaluationSeq" INTEGER NOT NULL DEFAULT 0,
    "snapshotAt" TIMESTAMPTZ(3),
    "wholeSnapshotAt" TIMESTAMPTZ(3),
    "fullReadAt" TIMESTAMPTZ(3),
    "failures" INTEGER NOT NULL DEFAULT 0,
    "lastError" TEXT,
    "baselineAt" TIMESTAMPTZ(3),
    "signedAt" TIMESTAMPTZ(3),
    "counts" TEXT NOT NULL DEFAULT '{}',
    "alarms" INTEGER NOT NULL DEFAULT 0,
    "worstRank" INTEGER NOT NULL DEFAULT 99,
    "ignored" INTEGER NOT NULL DEFAULT 0,
    "toReview" INTEGER NOT NULL DEFAULT 0,
    "checked" INTEGER NOT NULL DEFAULT 0,
    "unclaimed" INTEGER NOT NULL DEFAULT 0,
    "stateCount" INTEGER NOT NULL DEFAULT 0,
    "blindSpots" TEXT[],
    "oldestAlarm" TIMESTAMPTZ(3),

    CONSTRAINT "Account_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "Scan" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "trigger" TEXT NOT NULL,
    "scheduledFor" TIMESTAMPTZ(3),
    "missed" INTEGER NOT NULL DEFAULT 0,
    "status" TEXT NOT NULL DEFAULT 'queued',
    "activeFor" TEXT,
    "attempt" INTEGER NOT NULL DEFAULT 0,
    "progress" INTEGER NOT NULL DEFAULT 0,
    "error" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "heartbeatAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finishedAt" TIMESTAMPTZ(3),
    "snapshotSeq" INTEGER,

    CONSTRAINT "Scan_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "Snapshot" (
    "accountId" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "takenAt" TIMESTAMPTZ(3) NOT NULL,
    "origin" TEXT NOT NULL,
    "regions" TEXT[],
    "whole" BOOLEAN NOT NULL,
    "changes" INTEGER NOT NULL,
    "header" TEXT NOT NULL,

    CONSTRAINT "Snapshot_pkey" PRIMARY KEY ("accountId","seq")
);

CREATE TABLE "ResourceVersion" (
    "id" BIGSERIAL NOT NULL,
    "accountId" TEXT NOT NULL,
    "listing" TEXT NOT NULL,
    "itemId" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "data" TEXT NOT NULL,
    "fromSeq" INTEGER NOT NULL,
    "toSeq" INTEGER,

    CONSTRAINT "ResourceVersion_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "Blob" (
    "accountId" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "data" TEXT NOT NULL,

    CONSTRAINT "Blob_pkey" PRIMARY KEY ("accountId","digest")
);

CREATE TABLE "Connection" (
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "team" TEXT,
    "settings" TEXT NOT NULL,
    "error" TEXT,
    "syncedAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Connection_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "Source" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "activeName" TEXT,
    "kind" TEXT NOT NULL,
    "team" TEXT,
    "connectionId" TEXT,
    "location" TEXT,
    "etag" TEXT,
    "locked" BOOLEAN NOT NULL DEFAULT false,
    "error" TEXT,
    "checkedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "assignedAccount" TEXT,
    "removedAt" TIMESTAMPTZ(3),
    "version" INTEGER NOT NULL DEFAULT 0,
    "serial" BIGINT,
    "lineage" TEXT,
    "accounts" TEXT[],
    "needsAccount" BOOLEAN NOT NULL DEFAULT false,
    "readsRemote" BOOLEAN NOT NULL DEFAULT false,
    "outputs" TEXT NOT NULL DEFAULT '{}',

    CONSTRAINT "Source_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "StateVersion" (
    "sourceId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "serial" BIGINT,
    "format" TEXT NOT NULL,
    "fleetResources" INTEGER NOT NULL,
    "digest" TEXT NOT NULL,
    "data" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "StateVersion_pkey" PRIMARY KEY ("sourceId","number")
);

CREATE TABLE "Plan" (
    "id" TEXT NOT NULL,
    "sourceId" TEXT NOT NULL,
    "stateVersion" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "data" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "withdrawnAt" TIMESTAMPTZ(3),

    CONSTRAINT "Plan_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "PlanResult" (
    "planId" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "headline" TEXT NOT NULL,
    "data" TEXT NOT NULL,

    CONSTRAINT "PlanResult_pkey" PRIMARY KEY ("planId","accountId")
);

CREATE TABLE "Evaluation" (
    "accountId" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "snapshotSeq" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "engineVersion" INTEGER NOT NULL,
    "counts" TEXT NOT NULL,
    "details" TEXT NOT NULL,

    CONSTRAINT "Evaluation_pkey" PRIMARY KEY ("accountId","seq")
);

CREATE TABLE "Finding" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "held" BOOLEAN NOT NULL DEFAULT false,
    "verdict" TEXT NOT NULL,
    "severity" TEXT NOT NULL,
    "rule" TEXT NOT NULL,
    "origin" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "region" TEXT NOT NULL,
    "resourceKey" TEXT NOT NULL,
    "sourceId" TEXT,
    "stateName" TEXT,
    "tags" TEXT[],
    "search" TEXT NOT NULL,
    "sortKey" TEXT NOT NULL,
    "valuesDigest" TEXT NOT NULL,
    "dataDigest" TEXT NOT NULL,
    "data" TEXT NOT NULL,
    "fromSeq" INTEGER NOT NULL,
    "toSeq" INTEGER,
    "firstSnapshot" INTEGER NOT NULL,
    "firstSeenAt" TIMESTAMPTZ(3) NOT NULL,
    "lastSeenAt" TIMESTAMPTZ(3),
    "closedAt" TIMESTAMPTZ(3),
    "news" TEXT,
    "newsSeq" INTEGER NOT NULL DEFAULT 0,
    "review" TEXT,
    "reviewBy" TEXT,
    "snoozedUntil" TIMESTAMPTZ(3),
    "ignoreRuleId" TEXT,
    "alertedAt" TIMESTAMPTZ(3),
    "attribution" TEXT,

    CONSTRAINT "Finding_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "FindingVersion" (
    "findingId" TEXT NOT NULL,
    "untilSeq" INTEGER NOT NULL,
    "data" TEXT NOT NULL,

    CONSTRAINT "FindingVersion_pkey" PRIMARY KEY ("findingId","untilSeq")
);

CREATE TABLE "Resource" (
    "accountId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "region" TEXT NOT NULL,
    "address" TEXT,
    "stateName" TEXT,
    "status" TEXT NOT NULL,
    "sortKey" TEXT NOT NULL,
    "tags" TEXT[],
    "search" TEXT NOT NULL,
    "terms" TEXT[],
    "digest" TEXT NOT NULL,
    "view" TEXT NOT NULL,

    CONSTRAINT "Resource_pkey" PRIMARY KEY ("accountId","key")
);

CREATE TABLE "DailyTotal" (
    "day" TEXT NOT NULL,
    "sample" BOOLEAN NOT NULL,
    "counts" TEXT NOT NULL,

    CONSTRAINT "DailyTotal_pkey" PRIMARY KEY ("day","sample")
);

CREATE TABLE "ReviewEvent" (
    "id" TEXT NOT NULL,
    "findingId" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "comment" TEXT NOT NULL,
    "until" TIMESTAMPTZ(3),
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ReviewEvent_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "SignOff" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "evaluationSeq" INTEGER NOT NULL,
    "snapshotSeq" INTEGER NOT NULL,
    "by" TEXT NOT NULL,
    "comment" TEXT NOT NULL,
    "open" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "SignOff_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "IgnoreRule" (
    "id" TEXT NOT NULL,
    "data" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3),
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" TIMESTAMPTZ(3),

    CONSTRAINT "IgnoreRule_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "Channel" (
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "settings" TEXT NOT NULL,
    "target" TEXT NOT NULL,
    "accounts" TEXT[],
    "teams" TEXT[],
    "minSeverity" TEXT NOT NULL,
    "reminders" BOOLEAN NOT NULL,
    "remindedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Channel_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "Delivery" (
    "id" TEXT NOT NULL,
    "channelId" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'pending',
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "error" TEXT,
    "dueAt" TIMESTAMPTZ(3) DEFAULT CURRENT_TIMESTAMP,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Delivery_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "Setting" (
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "Setting_pkey" PRIMARY KEY ("key")
);

CREATE TABLE "AuditEntry" (
    "id" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "actor" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "detail" TEXT NOT NULL,
    "outcome" TEXT NOT NULL,

    CONSTRAINT "AuditEntry_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "User" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "emailVerified" BOOLEAN NOT NULL DEFAULT false,
    "image" TEXT,
    "role" TEXT NOT NULL DEFAULT 'viewer',
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "token" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "ipAddress" TEXT,
    "userAgent" TEXT,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "Identity" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "providerId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "password" TEXT,
    "accessToken" TEXT,
    "refreshToken" TEXT,
    "idToken" TEXT,
    "accessTokenExpiresAt" TIMESTAMPTZ(3),
    "refreshTokenExpiresAt" TIMESTAMPTZ(3),
    "scope" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Identity_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "Verification" (
    "id" TEXT NOT NULL,
    "identifier" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Verification_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "Invitation" (
    "id" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "email" TEXT,
    "role" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Invitation_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "ApiToken" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "scopes" TEXT[],
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "lastUsedAt" TIMESTAMPTZ(3),
    "revokedAt" TIMESTAMPTZ(3),

    CONSTRAINT "ApiToken_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "RateLimit" (
    "key" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "resetAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "RateLimit_pkey" PRIMARY KEY ("key")
);

CREATE UNIQUE INDEX "Scan_activeFor_key" ON "Scan"("activeFor");

CREATE INDEX "Scan_accountId_createdAt_idx" ON "Scan"("accountId", "createdAt");

CREATE UNIQUE INDEX "Scan_accountId_scheduledFor_key" ON "Scan"("accountId", "scheduledFor");

CREATE INDEX "ResourceVersion_accountId_itemId_idx" ON "ResourceVersion"("accountId", "itemId");

CREATE UNIQUE INDEX "Source_activeName_key" ON "Source"("activeName");

CREATE INDEX "Source_accounts_idx" ON "Source" USING GIN ("accounts");

CREATE INDEX "Plan_sourceId_idx" ON "Plan"("sourceId");

CREATE INDEX "Evaluation_accountId_snapshotSeq_idx" ON "Evaluation"("accountId", "snapshotSeq");

CREATE INDEX "Finding_status_sortKey_idx" ON "Finding"("status", "sortKey");

CREATE INDEX "Finding_status_verdict_sortKey_idx" ON "Finding"("status", "verdict", "sortKey");

CREATE INDEX "Finding_accountId_status_sortKey_idx" ON "Finding"("accountId", "status", "sortKey");

CREATE INDEX "Finding_accountId_resourceKey_idx" ON "Finding"("accountId", "resourceKey");

CREATE INDEX "Finding_news_idx" ON "Finding"("news");

CREATE INDEX "Finding_snoozedUntil_idx" ON "Finding"("snoozedUntil");

CREATE INDEX "Resource_sortKey_idx" ON "Resource"("sortKey");

CREATE INDEX "Resource_accountId_sortKey_idx" ON "Resource"("accountId", "sortKey");

CREATE INDEX "Resource_status_sortKey_idx" ON "Resource"("status", "sortKey");

CREATE INDEX "ReviewEvent_findingId_idx" ON "ReviewEvent"("findingId");

CREATE INDEX "SignOff_accountId_evaluationSeq_idx" ON "SignOff"("accountId", "evaluationSeq");

CREATE INDEX "Delivery_dueAt_idx" ON "Delivery"("dueAt");

CREATE INDEX "Delivery_channelId_createdAt_idx" ON "Delivery"("channelId", "createdAt");

CREATE INDEX "AuditEntry_at_idx" ON "AuditEntry"("at");

CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

CREATE UNIQUE INDEX "Session_token_key" ON "Session"("token");

CREATE INDEX "Session_userId_idx" ON "Session"("userId");

CREATE INDEX "Identity_userId_idx" ON "Identity"("userId");

CREATE UNIQUE INDEX "Identity_providerId_accountId_key" ON "Identity"("providerId", "accountId");

CREATE INDEX "Verification_identifier_idx" ON "Verification"("identifier");

CREATE UNIQUE INDEX "Invitation_hash_key" ON "Invitation"("hash");

CREATE UNIQUE INDEX "ApiToken_hash_key" ON "ApiToken"("hash");

ALTER TABLE "Scan" ADD CONSTRAINT "Scan_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "Snapshot" ADD CONSTRAINT "Snapshot_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "ResourceVersion" ADD CONSTRAINT "ResourceVersion_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "Blob" ADD CONSTRAINT "Blob_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "Source" ADD CONSTRAINT "Source_connectionId_fkey" FOREIGN KEY ("connectionId") REFERENCES "Connection"("id") ON DELETE SET NULL ON UPDATE CASCADE;

ALTER TABLE "StateVersion" ADD CONSTRAINT "StateVersion_sourceId_fkey" FOREIGN KEY ("sourceId") REFERENCES "Source"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "Plan" ADD CONSTRAINT "Plan_sourceId_fkey" FOREIGN KEY ("sourceId") REFERENCES "Source"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "PlanResult" ADD CONSTRAINT "PlanResult_planId_fkey" FOREIGN KEY ("planId") REFERENCES "Plan"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "PlanResult" ADD CONSTRAINT "PlanResult_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "Evaluation" ADD CONSTRAINT "Evaluation_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "Finding" ADD CONSTRAINT "Finding_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "FindingVersion" ADD CONSTRAINT "FindingVersion_findingId_fkey" FOREIGN KEY ("findingId") REFERENCES "Finding"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "Resource" ADD CONSTRAINT "Resource_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "ReviewEvent" ADD CONSTRAINT "ReviewEvent_findingId_fkey" FOREIGN KEY ("findingId") REFERENCES "Finding"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "SignOff" ADD CONSTRAINT "SignOff_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "Delivery" ADD CONSTRAINT "Delivery_channelId_fkey" FOREIGN KEY ("channelId") REFERENCES "Channel"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "Session" ADD CONSTRAINT "Session_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "Identity" ADD CONSTRAINT "Identity_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Prisma's schema cannot express an index on an expression.
CREATE INDEX "Resource_terms_idx" ON "Resource" USING GIN (array_to_tsvector("terms"));
