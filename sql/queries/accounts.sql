-- name: AccountInsert :exec
INSERT INTO accounts (id, name) VALUES (@id, @name);

-- name: AccountByIdentity :one
SELECT id, name, created_at FROM accounts WHERE issuer = @issuer::text AND subject = @subject::text;

-- name: AccountInsertIdentity :exec
INSERT INTO accounts (id, name, issuer, subject) VALUES (@id, @name, @issuer::text, @subject::text)
ON CONFLICT (issuer, subject) DO NOTHING;

-- name: AccountLock :one
SELECT id FROM accounts WHERE id = @id FOR NO KEY UPDATE;

-- name: AccountGet :one
SELECT * FROM accounts WHERE id = @id;

-- name: AccountDelete :exec
DELETE FROM accounts WHERE id = @id;
