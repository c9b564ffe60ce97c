-- +goose Up

-- A client registers before any account is involved, and serves many, so this is no account's data.
CREATE TABLE oauth_clients (
    id            text PRIMARY KEY,
    name          text NOT NULL,
    redirect_uris text[] NOT NULL,
    secret_hash   bytea,
    -- Set for a copy of a Client ID Metadata Document.
    fresh_until   timestamptz,
    -- Until then it is kept even without a grant.
    keep_until    timestamptz NOT NULL DEFAULT now() + interval '1 day'
);
CREATE INDEX ON oauth_clients (keep_until);

-- One approval, and so one family of tokens. Revoking it deletes it.
CREATE TABLE oauth_grants (
    id           uuid PRIMARY KEY,
    account_id   uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
    client_id    text NOT NULL REFERENCES oauth_clients,
    client_name  text NOT NULL,
    resource     text NOT NULL,
    scopes       text[] NOT NULL,
    -- Null means all plans.
    plan_ids     uuid[],
    created_at   timestamptz NOT NULL DEFAULT now(),
    last_used_at timestamptz
);
CREATE INDEX ON oauth_grants (account_id);
CREATE INDEX ON oauth_grants (client_id);
ALTER TABLE oauth_grants ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY tenant ON oauth_grants USING (account_id = current_account());
CREATE POLICY credential ON oauth_grants USING (current_lookup() IN ('credential', 'sweep'));

-- Codes, access tokens and refresh tokens. A used one stays, so that its replay is recognised.
CREATE TABLE oauth_tokens (
    hash         bytea PRIMARY KEY,
    grant_id     uuid NOT NULL REFERENCES oauth_grants ON DELETE CASCADE,
    account_id   uuid NOT NULL,
    kind         text NOT NULL,
    scopes       text[] NOT NULL,
    parent       bytea,
    challenge    text NOT NULL,
    redirect_uri text NOT NULL,
    expires_at   timestamptz NOT NULL,
    used_at      timestamptz
);
CREATE INDEX ON oauth_tokens (grant_id);
CREATE INDEX ON oauth_tokens (expires_at);
ALTER TABLE oauth_tokens ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY tenant ON oauth_tokens USING (account_id = current_account());
CREATE POLICY credential ON oauth_tokens USING (current_lookup() IN ('credential', 'sweep'));
