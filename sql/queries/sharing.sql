-- name: SharedPlans :many
SELECT sqlc.embed(p), coalesce(n.role, '')::text AS named_role, coalesce(g.login, '')::text AS guest_login
FROM plans p
LEFT JOIN people n ON n.account_id = p.account_id AND n.plan_id = p.id AND n.github_user = @github_user
LEFT JOIN guests g ON g.account_id = p.account_id AND g.plan_id = p.id AND g.guest_account = @guest_account
WHERE p.shared AND p.id = ANY (@ids::uuid[]) AND (n.role IS NOT NULL OR p.audience <> 'private');

-- name: SharedRepositories :many
SELECT DISTINCT repository_id FROM people WHERE github_user = @github_user;

-- name: SharedPlanList :many
WITH reached AS (
    SELECT n.plan_id AS id FROM people n WHERE n.github_user = @github_user AND n.repository_id = ANY (@readable::bigint[])
    UNION
    SELECT a.id FROM plans a WHERE a.audience = 'writers' AND a.repository_id = ANY (@as_writer::bigint[])
    UNION
    SELECT a.id FROM plans a WHERE a.audience = 'readers' AND a.repository_id = ANY (@as_reader::bigint[])
)
SELECT sqlc.embed(p), coalesce(named.role, '')::text AS named_role
FROM plans p
LEFT JOIN people named ON named.account_id = p.account_id AND named.plan_id = p.id AND named.github_user = @github_user
WHERE p.shared AND p.id = ANY (ARRAY(SELECT id FROM reached)) AND p.account_id <> @guest_account
  AND (NOT @asked_only::boolean OR named.asked AND p.status <> 'archived')
  AND (p.updated_at, p.id) < (@before_time::timestamptz, @before_id::uuid) AND p.updated_at > @changed_after::timestamptz
  AND (@only_ids::uuid[] IS NULL OR p.id = ANY (@only_ids::uuid[]))
  AND (@status::text = '' OR p.status = @status::text)
  AND (@repository::text = '' OR lower(p.repository_owner || '/' || p.repository_name) = @repository::text)
  AND (@open_on::bigint = 0 OR p.repository_id = @open_on::bigint AND p.status NOT IN ('done', 'archived')
      AND NOT EXISTS (SELECT FROM plans s WHERE s.account_id = p.account_id AND s.predecessor_id = p.id AND NOT s.is_port))
  AND NOT (@without_archived::boolean AND p.status = 'archived')
  AND (@following::uuid[] IS NULL OR p.predecessor_id = ANY (@following::uuid[]) AND NOT p.is_port)
  AND (@patterns::text[] IS NULL OR p.name || ' '
      || CASE WHEN @searches_repository::boolean THEN p.repository_owner || '/' || p.repository_name || ' ' ELSE '' END || coalesce(
      (SELECT r.body FROM revisions r WHERE r.account_id = p.account_id AND r.plan_id = p.id AND r.number = p.revision), ''
  ) ILIKE ALL (@patterns::text[]))
ORDER BY p.updated_at DESC, p.id DESC
LIMIT @page_size::integer;

-- name: SharingSet :exec
UPDATE plans SET shared = @shared, audience = @audience, audience_role = @audience_role, shared_publicly = @shared_publicly,
    shared_internally = @shared_internally, owner_user = @owner_user, owner_login = @owner_login
WHERE account_id = @account_id AND id = @id;

-- name: SharingCopy :exec
WITH named AS (
    INSERT INTO people (account_id, plan_id, github_user, login, role, repository_id)
    SELECT n.account_id, @successor_id, n.github_user, n.login, n.role, n.repository_id
    FROM people n WHERE n.account_id = @account_id AND n.plan_id = @plan_id
), met AS (
    INSERT INTO guests (account_id, plan_id, guest_account, github_user, login)
    SELECT g.account_id, @successor_id, g.guest_account, g.github_user, g.login
    FROM guests g WHERE g.account_id = @account_id AND g.plan_id = @plan_id
)
UPDATE plans s SET shared = p.shared, audience = p.audience, audience_role = p.audience_role, shared_publicly = p.shared_publicly,
    shared_internally = p.shared_internally, owner_user = p.owner_user, owner_login = p.owner_login
FROM plans p
WHERE p.account_id = @account_id AND p.id = @plan_id AND s.account_id = p.account_id AND s.id = @successor_id;

-- name: PeopleList :many
SELECT github_user, login, role, asked FROM people WHERE account_id = @account_id AND plan_id = @plan_id ORDER BY lower(login);

-- name: PeopleSet :exec
WITH removed AS (
    DELETE FROM people n WHERE n.account_id = @account_id AND n.plan_id = @plan_id AND n.github_user <> ALL (@users::bigint[])
)
INSERT INTO people (account_id, plan_id, repository_id, github_user, login, role, asked)
SELECT @account_id, @plan_id, @repository_id,
    unnest(@users::bigint[]), unnest(@logins::text[]), unnest(@roles::text[]), unnest(@asked::boolean[])
ON CONFLICT (account_id, plan_id, github_user) DO UPDATE SET login = excluded.login, role = excluded.role, asked = excluded.asked;

-- name: PersonAnswered :exec
UPDATE people SET asked = false WHERE account_id = @account_id AND plan_id = @plan_id AND github_user = @github_user;

-- name: GuestPut :exec
INSERT INTO guests (account_id, plan_id, guest_account, github_user, login) VALUES (@account_id, @plan_id, @guest_account, @github_user, @login)
ON CONFLICT (account_id, plan_id, guest_account) DO UPDATE SET github_user = excluded.github_user, login = excluded.login;

-- name: GuestNoteSeen :exec
UPDATE guests SET seen_before = CASE WHEN @caught_up::boolean THEN @revision ELSE seen END, seen = greatest(seen, @revision)
WHERE account_id = @account_id AND plan_id = @plan_id AND guest_account = @guest_account
  AND CASE WHEN @caught_up::boolean THEN seen_before ELSE seen END < @revision::integer;

-- name: OwnerNoteSeen :exec
UPDATE plans SET owner_seen_before = CASE WHEN @caught_up::boolean THEN @revision ELSE owner_seen END, owner_seen = greatest(owner_seen, @revision)
WHERE account_id = @account_id AND id = @id AND CASE WHEN @caught_up::boolean THEN owner_seen_before ELSE owner_seen END < @revision::integer;

-- name: OwnerSeen :one
SELECT owner_seen, owner_seen_before FROM plans WHERE account_id = @account_id AND id = @id;

-- name: GuestSeen :one
SELECT seen, seen_before FROM guests WHERE account_id = @account_id AND plan_id = @plan_id AND guest_account = @guest_account;

-- name: GuestVisits :many
SELECT account_id, plan_id, login FROM guests WHERE guest_account = @guest_account ORDER BY account_id, plan_id;

-- name: GuestErase :exec
WITH comments_gone AS (
    DELETE FROM comments c WHERE c.account_id = @account_id AND c.plan_id = @plan_id AND c.author_account = @guest_account::uuid
), reviews_gone AS (
    DELETE FROM reviews v WHERE v.account_id = @account_id AND v.plan_id = @plan_id AND v.author_account = @guest_account::uuid
), reads_gone AS (
    UPDATE reads d SET actor_login = @ghost, actor_name = ''
    WHERE d.account_id = @account_id AND d.plan_id = @plan_id AND d.actor_account = @guest_account::uuid
), turns_gone AS (
    UPDATE turns t SET starter_login = @ghost
    WHERE t.account_id = @account_id AND t.plan_id = @plan_id AND t.starter_account = @guest_account::uuid
)
UPDATE revisions r SET author_login = @ghost, author_name = '', author_user = 0
WHERE r.account_id = @account_id AND r.plan_id = @plan_id AND r.author_account = @guest_account::uuid;

-- name: ConfirmationsErase :exec
UPDATE revisions r SET assumptions = (
    SELECT jsonb_agg(CASE WHEN a.value ->> 'confirmedByLogin' = @login::text
        THEN a.value || jsonb_build_object('confirmedByLogin', @ghost::text) ELSE a.value END ORDER BY a.ordinality)
    FROM jsonb_array_elements(r.assumptions) WITH ORDINALITY a
)
WHERE r.account_id = @account_id AND r.plan_id = @plan_id
  AND r.assumptions @> jsonb_build_array(jsonb_build_object('confirmedByLogin', @login::text));
