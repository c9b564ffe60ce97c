-- name: AccountInsert :exec
INSERT INTO accounts (id, name) VALUES (@id, @name);

-- name: AccountByIdentity :one
SELECT * FROM accounts WHERE issuer = @issuer::text AND subject = @subject::text;

-- name: AccountInsertIdentity :exec
INSERT INTO accounts (id, name, issuer, subject) VALUES (@id, @name, @issuer::text, @subject::text)
ON CONFLICT (issuer, subject) DO NOTHING;

-- name: AccountLock :one
SELECT id FROM accounts WHERE id = @id FOR NO KEY UPDATE;

-- name: AccountClaim :exec
-- Unlike AccountLock, this waits for those who are adding a row that refers to the account, and keeps others from it.
SELECT FROM accounts WHERE id = @id FOR UPDATE;

-- name: AccountGet :one
SELECT * FROM accounts WHERE id = @id;

-- name: AccountDelete :exec
DELETE FROM accounts WHERE id = @id;

-- name: AccountSetDisabled :one
UPDATE accounts SET disabled_at = CASE WHEN @disabled::boolean THEN coalesce(disabled_at, now()) END WHERE id = @id RETURNING *;

-- name: AccountsNamed :many
SELECT id FROM accounts WHERE lower(name) = lower(@name::text);

-- name: ActAs :exec
SELECT set_config('groundplan.account', sqlc.arg(account_id)::text, true);

-- name: LookUpAs :exec
SELECT set_config('groundplan.lookup', sqlc.arg(lookup)::text, true);

-- name: AccountList :many
SELECT * FROM accounts ORDER BY lower(name), id;

-- name: AccountsHoldings :many
SELECT c.account_id, c.login, 0::integer AS plans FROM github_connections c
UNION ALL
SELECT p.account_id, '', count(*)::integer FROM plans p GROUP BY p.account_id;
