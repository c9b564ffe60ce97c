-- name: ConnectionGet :one
SELECT * FROM github_connections WHERE account_id = @account_id;

-- name: ConnectionPut :exec
INSERT INTO github_connections (account_id, kind, login, github_user_id, sealed)
VALUES (@account_id, @kind, @login, @github_user_id, @sealed)
ON CONFLICT (account_id) DO UPDATE
SET kind = excluded.kind, login = excluded.login, github_user_id = excluded.github_user_id,
    sealed = excluded.sealed, created_at = now();

-- name: ConnectionDelete :exec
DELETE FROM github_connections WHERE account_id = @account_id;
