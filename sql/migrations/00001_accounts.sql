-- +goose Up

-- Every table of account data has forced row-level security on these two transaction-local settings.
-- A query that sets neither sees no row.
CREATE FUNCTION current_account() RETURNS uuid LANGUAGE sql STABLE
    RETURN nullif(current_setting('groundplan.account', true), '')::uuid;

-- The name of a lookup that has to come before an account is known.
CREATE FUNCTION current_lookup() RETURNS text LANGUAGE sql STABLE
    RETURN current_setting('groundplan.lookup', true);

CREATE TABLE accounts (
    id         uuid PRIMARY KEY,
    name       text NOT NULL,
    -- Who vouches for the account's owner, and as whom. Null for an account that the operator made.
    issuer     text,
    subject    text,
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (issuer, subject)
);
ALTER TABLE accounts ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY tenant ON accounts USING (id = current_account());
CREATE POLICY identity ON accounts USING (current_lookup() = 'identity');

CREATE TABLE api_keys (
    id           uuid PRIMARY KEY,
    account_id   uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
    name         text NOT NULL,
    hash         bytea NOT NULL UNIQUE,
    hint         text NOT NULL,
    scopes       text[] NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now(),
    expires_at   timestamptz,
    last_used_at timestamptz
);
CREATE INDEX ON api_keys (account_id);
ALTER TABLE api_keys ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY tenant ON api_keys USING (account_id = current_account());
CREATE POLICY credential ON api_keys USING (current_lookup() = 'credential');

CREATE TABLE github_connections (
    account_id     uuid PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    kind           text NOT NULL,
    login          text NOT NULL,
    github_user_id bigint NOT NULL,
    -- The tokens, encrypted and bound to account_id.
    sealed         bytea NOT NULL,
    created_at     timestamptz NOT NULL DEFAULT now()
);
ALTER TABLE github_connections ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY tenant ON github_connections USING (account_id = current_account());
