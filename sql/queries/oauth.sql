-- name: ClientPut :exec
INSERT INTO oauth_clients (id, name, redirect_uris, secret_hash, fresh_until) VALUES (@id, @name, @redirect_uris, @secret_hash, @fresh_until)
ON CONFLICT (id) DO UPDATE SET name = excluded.name, redirect_uris = excluded.redirect_uris, fresh_until = excluded.fresh_until;

-- name: ClientGet :one
SELECT * FROM oauth_clients WHERE id = @id;

-- name: ClientsUnapproved :one
SELECT count(*)::integer FROM oauth_clients WHERE keep_until BETWEEN now() AND now() + interval '1 day';

-- name: GrantInsert :one
WITH kept AS (UPDATE oauth_clients c SET keep_until = now() + interval '90 days' WHERE c.id = @client_id)
INSERT INTO oauth_grants (id, account_id, client_id, client_name, resource, scopes, plan_ids, refresh_grace_seconds, own_only)
SELECT @id, @account_id, @client_id, @client_name, @resource, @scopes::text[], @plan_ids::uuid[], @refresh_grace_seconds, @own_only
WHERE (SELECT count(*) FROM oauth_grants g WHERE g.account_id = @account_id AND g.id <> @id) < @max_grants::integer
ON CONFLICT (id) DO UPDATE SET id = excluded.id -- a consent that was sent again
RETURNING id;

-- name: GrantList :many
SELECT * FROM oauth_grants WHERE account_id = @account_id ORDER BY created_at, id;

-- name: GrantDelete :one
DELETE FROM oauth_grants WHERE account_id = @account_id AND id = @id RETURNING id;

-- name: TokenOwner :one
SELECT account_id FROM oauth_tokens WHERE hash = @hash;

-- name: GrantLock :one
SELECT g.* FROM oauth_grants g WHERE g.id = (SELECT t.grant_id FROM oauth_tokens t WHERE t.hash = @hash) FOR UPDATE;

-- name: TokenInsert :exec
INSERT INTO oauth_tokens (hash, grant_id, account_id, kind, scopes, parent, challenge, redirect_uri, expires_at)
VALUES (@hash, @grant_id, @account_id, @kind, @scopes, @parent, @challenge, @redirect_uri, now() + make_interval(secs => sqlc.arg(seconds)::integer));

-- name: TokenGet :one
SELECT t.kind, t.scopes, t.challenge, t.redirect_uri, (t.expires_at <= now())::boolean AS expired, (t.used_at IS NOT NULL)::boolean AS used,
    coalesce(extract(epoch FROM clock_timestamp() - t.used_at), 0)::float8 AS used_seconds_ago,
    EXISTS (SELECT FROM oauth_tokens c WHERE c.grant_id = t.grant_id AND c.parent = t.hash AND c.used_at IS NOT NULL) AS successor_used
FROM oauth_tokens t WHERE t.hash = @hash;

-- name: TokenSpend :exec
UPDATE oauth_tokens SET used_at = coalesce(used_at, clock_timestamp()) WHERE hash = @hash;

-- name: TokenDelete :exec
DELETE FROM oauth_tokens WHERE hash = @hash;

-- name: AccessTokenUse :one
WITH live AS (
    SELECT t.grant_id, t.scopes FROM oauth_tokens t WHERE t.hash = @hash AND t.kind = 'access' AND t.expires_at > now()
), noted AS (
    UPDATE oauth_grants used SET last_used_at = now()
    WHERE used.id = (
        SELECT due.id FROM oauth_grants due
        WHERE due.id = (SELECT grant_id FROM live) AND (due.last_used_at IS NULL OR due.last_used_at < now() - interval '1 minute')
        FOR NO KEY UPDATE SKIP LOCKED
    )
    RETURNING set_config('synchronous_commit', 'off', true) -- both as in KeyUse
)
SELECT sqlc.embed(g), live.scopes AS token_scopes
FROM live JOIN oauth_grants g ON g.id = live.grant_id JOIN accounts a ON a.id = g.account_id WHERE a.disabled_at IS NULL AND a.unlisted_at IS NULL;

-- name: TokensSweep :exec
WITH dead AS (DELETE FROM oauth_tokens t WHERE t.expires_at < now() RETURNING t.grant_id)
DELETE FROM oauth_grants g WHERE g.id IN (SELECT grant_id FROM dead)
    AND NOT EXISTS (SELECT FROM oauth_tokens live WHERE live.grant_id = g.id AND live.expires_at >= now());

-- name: ClientsSweep :exec
DELETE FROM oauth_clients c WHERE c.keep_until < now() AND NOT EXISTS (SELECT FROM oauth_grants g WHERE g.client_id = c.id);

-- name: LoginInsert :execrows
INSERT INTO oauth_logins (user_code, hash, expires_at)
SELECT @user_code, @hash, now() + make_interval(secs => sqlc.arg(seconds)::integer) WHERE (SELECT count(*) FROM oauth_logins) < @most::integer
ON CONFLICT DO NOTHING;

-- name: LoginByHash :one
SELECT denied, (expires_at <= now())::boolean AS expired FROM oauth_logins WHERE hash = @hash;

-- name: LoginTake :one
DELETE FROM oauth_logins WHERE user_code = @user_code AND NOT denied AND expires_at > now() RETURNING hash;

-- name: LoginDeny :exec
UPDATE oauth_logins SET denied = true WHERE user_code = @user_code;

-- name: LoginsSweep :exec
DELETE FROM oauth_logins WHERE expires_at < now() - interval '1 minute';
