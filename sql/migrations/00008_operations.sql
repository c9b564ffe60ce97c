-- +goose Up

-- Until then GitHub wants no request with this connection's token.
ALTER TABLE github_connections ADD COLUMN wait_until timestamptz NOT NULL DEFAULT 'epoch';

-- The log of reads and the events have a retention period.
CREATE INDEX reads_by_age ON reads (created_at);
CREATE POLICY sweep ON reads USING (current_lookup() = 'sweep');
CREATE INDEX events_by_age ON events (created_at);
CREATE POLICY sweep ON events USING (current_lookup() = 'sweep');

-- An account's plans lie scattered over the table, so a page of them is read from the index alone.
CREATE INDEX plans_listed ON plans (account_id, updated_at DESC, id DESC)
    INCLUDE (name, repository_id, repository_owner, repository_name, branch, commit_id, revision, predecessor_id, created_at);
DROP INDEX plans_by_change;
