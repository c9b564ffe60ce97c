-- name: NotificationInsert :exec
-- The recipient's oldest ones about the plan make room.
WITH surplus AS (
    SELECT o.id FROM notifications o
    WHERE o.account_id = @account_id AND o.plan_id = @plan_id
      AND (o.recipient_account = sqlc.narg(recipient_account) OR o.recipient_user = sqlc.narg(recipient_user))
    ORDER BY o.created_at DESC OFFSET sqlc.arg(most)::integer - 1
), dropped AS (
    DELETE FROM notifications d WHERE d.account_id = @account_id AND d.plan_id = @plan_id AND d.id IN (SELECT id FROM surplus)
)
INSERT INTO notifications (account_id, plan_id, recipient_account, recipient_user, kind, actor_account, actor_login, subject_id, verdict)
VALUES (@account_id, @plan_id, sqlc.narg(recipient_account), sqlc.narg(recipient_user), @kind, sqlc.narg(actor_account), @actor_login,
    sqlc.narg(subject_id), @verdict);

-- name: NotifiedPlans :many
SELECT plan_id FROM notifications
WHERE (recipient_account = @recipient_account::uuid OR recipient_user = @recipient_user::bigint) AND NOT (@only_unread::boolean AND read)
GROUP BY plan_id ORDER BY max(created_at) DESC LIMIT @most::integer;

-- name: NotificationList :many
SELECT * FROM notifications
WHERE (recipient_account = @recipient_account::uuid OR recipient_user = @recipient_user::bigint) AND plan_id = ANY (@plan_ids::uuid[])
  AND (created_at, id) < (@before_time::timestamptz, @before_id::uuid)
ORDER BY created_at DESC, id DESC LIMIT @page_size::integer;

-- name: NotificationsUnread :one
SELECT count(*)::integer FROM notifications
WHERE (recipient_account = @recipient_account::uuid OR recipient_user = @recipient_user::bigint) AND plan_id = ANY (@plan_ids::uuid[])
  AND NOT read;

-- name: NotificationsRead :exec
-- One that is locked is being deleted, or marked by another request.
WITH unread AS (
    SELECT u.account_id, u.plan_id, u.id FROM notifications u
    WHERE (u.recipient_account = @recipient_account::uuid OR u.recipient_user = @recipient_user::bigint) AND NOT u.read
      AND (@ids::uuid[] IS NULL OR u.id = ANY (@ids::uuid[])) AND (sqlc.narg(plan_id)::uuid IS NULL OR u.plan_id = sqlc.narg(plan_id)::uuid)
    FOR NO KEY UPDATE SKIP LOCKED
)
UPDATE notifications n SET read = true FROM unread WHERE (n.account_id, n.plan_id, n.id) = (unread.account_id, unread.plan_id, unread.id);

-- name: NotificationsExpire :one
WITH old AS (
    SELECT n.account_id, n.plan_id, n.id FROM notifications n WHERE n.created_at < now() - make_interval(secs => sqlc.arg(seconds)::float8)
    ORDER BY n.created_at LIMIT @batch_size::integer
), gone AS (
    DELETE FROM notifications d USING old WHERE (d.account_id, d.plan_id, d.id) = (old.account_id, old.plan_id, old.id) RETURNING 1
)
SELECT count(*)::integer FROM gone;
