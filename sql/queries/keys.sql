-- name: KeyInsert :one
INSERT INTO api_keys (id, account_id, name, hash, hint, scopes, expires_at)
SELECT @id, @account_id, @name, @hash, @hint, @scopes::text[], sqlc.narg(expires_at)::timestamptz
WHERE (SELECT count(*) FROM api_keys WHERE account_id = @account_id) < @max_keys::integer
RETURNING *;

-- name: KeyUse :one
WITH noted AS (
    UPDATE api_keys used SET last_used_at = now()
    WHERE used.hash = @hash AND (used.expires_at IS NULL OR used.expires_at > now())
      AND (used.last_used_at IS NULL OR used.last_used_at < now() - interval '1 minute')
)
SELECT k.* FROM api_keys k WHERE k.hash = @hash AND (k.expires_at IS NULL OR k.expires_at > now());

-- name: KeyList :many
SELECT * FROM api_keys WHERE account_id = @account_id ORDER BY created_at, id;

-- name: KeyDelete :one
DELETE FROM api_keys WHERE account_id = @account_id AND id = @id RETURNING id;
