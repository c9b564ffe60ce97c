-- name: KeyInsert :one
INSERT INTO api_keys (id, account_id, name, hash, hint, scopes, expires_at)
SELECT @id, @account_id, @name, @hash, @hint, @scopes::text[], sqlc.narg(expires_at)::timestamptz
WHERE (SELECT count(*) FROM api_keys WHERE account_id = @account_id) < @max_keys::integer
RETURNING *;

-- name: KeyUse :one
WITH noted AS (
    UPDATE api_keys used SET last_used_at = now()
    WHERE used.id = (
        SELECT due.id FROM api_keys due
        WHERE due.hash = @hash AND (due.expires_at IS NULL OR due.expires_at > now())
          AND (due.last_used_at IS NULL OR due.last_used_at < now() - interval '1 minute')
        FOR NO KEY UPDATE SKIP LOCKED -- or a burst would wait, on every connection, for its first request's commit
    )
    RETURNING set_config('synchronous_commit', 'off', true) -- nobody is promised this note, so it need not wait for the disk
)
SELECT k.* FROM api_keys k JOIN accounts a ON a.id = k.account_id
WHERE k.hash = @hash AND (k.expires_at IS NULL OR k.expires_at > now()) AND a.disabled_at IS NULL AND a.unlisted_at IS NULL;

-- name: KeyList :many
SELECT * FROM api_keys WHERE account_id = @account_id ORDER BY created_at, id;

-- name: KeyDelete :one
DELETE FROM api_keys WHERE account_id = @account_id AND id = @id RETURNING id;
