-- +goose NO TRANSACTION
-- +goose Up

-- Where an account that signs in with GitHub stands with the operator's allow-lists.
ALTER TABLE accounts
    -- Since when the lists leave it out. Like disabled_at, this stops its credentials and the work that is done for it.
    ADD COLUMN IF NOT EXISTS unlisted_at timestamptz,
    -- When it was last found on them, and the login that GitHub last gave. Until then its name stands for the login.
    ADD COLUMN IF NOT EXISTS listed_at timestamptz NOT NULL DEFAULT now(),
    ADD COLUMN IF NOT EXISTS listed_login text,
    -- The lists that it was last held to, and when that is to be done again if they stay the same.
    ADD COLUMN IF NOT EXISTS lists_digest text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS lists_due_at timestamptz NOT NULL DEFAULT now();

-- What a webhook's receiver has asked for: to be sent nothing more, or nothing before a time.
ALTER TABLE webhooks
    ADD COLUMN IF NOT EXISTS disabled boolean NOT NULL DEFAULT false,
    ADD COLUMN IF NOT EXISTS paused_until timestamptz NOT NULL DEFAULT 'epoch';
