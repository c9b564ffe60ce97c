-- +goose NO TRANSACTION
-- +goose Up

-- What a plan follows. With no branch and no pull request, that is the default branch, whatever it is called by then.
ALTER TABLE plans
    ADD COLUMN IF NOT EXISTS base_branch text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS base_pull integer NOT NULL DEFAULT 0,
    -- The plan's commit was not on the default branch when the plan was started.
    ADD COLUMN IF NOT EXISTS base_ahead boolean NOT NULL DEFAULT false,
    -- How the base had ended at the last comparison, if it had, and the branch where its work went.
    ADD COLUMN IF NOT EXISTS base_ended text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS base_went_to text NOT NULL DEFAULT '',
    -- It was carried from its predecessor to another line of work, as a backport is, so that the predecessor goes on beside it.
    ADD COLUMN IF NOT EXISTS is_port boolean NOT NULL DEFAULT false;

-- A command that waits for someone to sign it in. No account is involved yet, so this is no account's data.
CREATE TABLE IF NOT EXISTS oauth_logins (
    user_code  text PRIMARY KEY,
    -- Of the code that the command keeps.
    hash       bytea NOT NULL UNIQUE,
    denied     boolean NOT NULL DEFAULT false,
    expires_at timestamptz NOT NULL
);

ALTER TABLE webhooks
    -- It is also told of the plans that others share with its account.
    ADD COLUMN IF NOT EXISTS shared boolean NOT NULL DEFAULT false,
    -- Those in which such a plan's audience may take the account in. They only say whom to ask GitHub about.
    ADD COLUMN IF NOT EXISTS repositories bigint[] NOT NULL DEFAULT '{}',
    ADD COLUMN IF NOT EXISTS repositories_at timestamptz NOT NULL DEFAULT 'epoch';

DROP INDEX CONCURRENTLY IF EXISTS webhooks_shared;
CREATE INDEX CONCURRENTLY webhooks_shared ON webhooks (repositories_at) WHERE shared;

-- The owner of a delivery's plan, who need not be its webhook's. The default is for replicas that do not know the column.
ALTER TABLE deliveries ADD COLUMN IF NOT EXISTS plan_account uuid DEFAULT current_account();

-- +goose StatementBegin
DO $$
DECLARE
    tenant uuid;
BEGIN
    PERFORM set_config('groundplan.lookup', 'sweep', true);
    FOREACH tenant IN ARRAY ARRAY(SELECT DISTINCT account_id FROM deliveries WHERE plan_account IS NULL) LOOP
        COMMIT;
        PERFORM set_config('groundplan.account', tenant::text, true);
        UPDATE deliveries SET plan_account = account_id WHERE account_id = tenant AND plan_account IS NULL;
    END LOOP;
END
$$;
-- +goose StatementEnd

DROP INDEX CONCURRENTLY IF EXISTS deliveries_by_plan;
CREATE INDEX CONCURRENTLY deliveries_by_plan ON deliveries (plan_account, plan_id);
DROP INDEX CONCURRENTLY IF EXISTS deliveries_account_id_plan_id_idx;
