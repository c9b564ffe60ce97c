-- A database as schema version 16 left it, from pg_dump. Its API keys are gpk_stored and gpk_stored_LOGIN, and its secret key is 32 zero bytes.

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE TYPE public.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);

CREATE FUNCTION public.count_stored_bytes() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    added bigint;
BEGIN
    IF TG_TABLE_NAME = 'revisions' THEN
        added := octet_length(NEW.body) + octet_length(NEW.assumptions::text);
    ELSIF TG_TABLE_NAME = 'turns' THEN
        added := octet_length(NEW.message);
    ELSIF TG_TABLE_NAME = 'messages' THEN
        added := octet_length(NEW.content) + octet_length(NEW.shown);
    ELSE
        added := coalesce(octet_length(NEW.body), 0) - coalesce(octet_length(OLD.body), 0);
    END IF;
    UPDATE plans SET stored_bytes = stored_bytes + added
    WHERE account_id = coalesce(NEW.account_id, OLD.account_id) AND id = coalesce(NEW.plan_id, OLD.plan_id) AND stored_bytes IS NOT NULL;
    RETURN NULL;
END
$$;

CREATE FUNCTION public.current_account() RETURNS uuid
    LANGUAGE sql STABLE
    RETURN (NULLIF(current_setting('groundplan.account'::text, true), ''::text))::uuid;

CREATE FUNCTION public.current_lookup() RETURNS text
    LANGUAGE sql STABLE
    RETURN current_setting('groundplan.lookup'::text, true);

CREATE FUNCTION public.refuse_repinning() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION 'the account, repository and commit of a plan never change';
END $$;

CREATE FUNCTION public.river_job_state_in_bitmask(bitmask bit, state public.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE public.accounts (
    id uuid NOT NULL,
    name text NOT NULL,
    issuer text,
    subject text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    disabled_at timestamp with time zone
);

ALTER TABLE ONLY public.accounts FORCE ROW LEVEL SECURITY;

CREATE TABLE public.api_keys (
    id uuid NOT NULL,
    account_id uuid NOT NULL,
    name text NOT NULL,
    hash bytea NOT NULL,
    hint text NOT NULL,
    scopes text[] NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone,
    last_used_at timestamp with time zone
);

ALTER TABLE ONLY public.api_keys FORCE ROW LEVEL SECURITY;

CREATE TABLE public.citations (
    account_id uuid NOT NULL,
    plan_id uuid NOT NULL,
    revision integer NOT NULL,
    citations jsonb NOT NULL
);

ALTER TABLE ONLY public.citations FORCE ROW LEVEL SECURITY;

CREATE TABLE public.comments (
    account_id uuid NOT NULL,
    plan_id uuid NOT NULL,
    id uuid NOT NULL,
    thread_id uuid NOT NULL,
    author_account uuid NOT NULL,
    author_user bigint NOT NULL,
    author_login text NOT NULL,
    author_kind text NOT NULL,
    author_name text NOT NULL,
    body text NOT NULL,
    origin text,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    edited_at timestamp with time zone
);

ALTER TABLE ONLY public.comments FORCE ROW LEVEL SECURITY;

CREATE TABLE public.deliveries (
    account_id uuid NOT NULL,
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    webhook_id uuid NOT NULL,
    plan_id uuid NOT NULL,
    event text NOT NULL,
    data text NOT NULL,
    plan_name text NOT NULL,
    repository text NOT NULL,
    by_login text NOT NULL,
    state text DEFAULT 'pending'::text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    status integer DEFAULT 0 NOT NULL,
    due_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);

ALTER TABLE ONLY public.deliveries FORCE ROW LEVEL SECURITY;

CREATE TABLE public.events (
    account_id uuid NOT NULL,
    plan_id uuid NOT NULL,
    id bigint NOT NULL,
    type text NOT NULL,
    data text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);

ALTER TABLE ONLY public.events FORCE ROW LEVEL SECURITY;

CREATE TABLE public.github_connections (
    account_id uuid NOT NULL,
    kind text NOT NULL,
    login text NOT NULL,
    github_user_id bigint NOT NULL,
    sealed bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    needs_reconnect boolean DEFAULT false NOT NULL,
    wait_until timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.github_connections FORCE ROW LEVEL SECURITY;

CREATE TABLE public.goose_db_version (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);

ALTER TABLE public.goose_db_version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.goose_db_version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.guests (
    account_id uuid NOT NULL,
    plan_id uuid NOT NULL,
    guest_account uuid NOT NULL,
    github_user bigint NOT NULL,
    login text NOT NULL,
    seen integer DEFAULT 0 NOT NULL,
    seen_before integer DEFAULT 0 NOT NULL
);

ALTER TABLE ONLY public.guests FORCE ROW LEVEL SECURITY;

CREATE TABLE public.messages (
    account_id uuid NOT NULL,
    plan_id uuid NOT NULL,
    id bigint NOT NULL,
    turn_id uuid NOT NULL,
    content bytea NOT NULL,
    shown bytea NOT NULL
);

ALTER TABLE ONLY public.messages FORCE ROW LEVEL SECURITY;

ALTER TABLE public.messages ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.messages_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.notifications (
    account_id uuid NOT NULL,
    plan_id uuid NOT NULL,
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    recipient_account uuid,
    recipient_user bigint,
    kind text NOT NULL,
    actor_account uuid,
    actor_login text NOT NULL,
    subject_id uuid,
    read boolean DEFAULT false NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    CONSTRAINT notifications_check CHECK (((recipient_account IS NULL) <> (recipient_user IS NULL)))
);

ALTER TABLE ONLY public.notifications FORCE ROW LEVEL SECURITY;

CREATE TABLE public.oauth_clients (
    id text NOT NULL,
    name text NOT NULL,
    redirect_uris text[] NOT NULL,
    secret_hash bytea,
    fresh_until timestamp with time zone,
    keep_until timestamp with time zone DEFAULT (now() + '1 day'::interval) NOT NULL
);

CREATE TABLE public.oauth_grants (
    id uuid NOT NULL,
    account_id uuid NOT NULL,
    client_id text NOT NULL,
    client_name text NOT NULL,
    resource text NOT NULL,
    scopes text[] NOT NULL,
    plan_ids uuid[],
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    last_used_at timestamp with time zone,
    refresh_grace_seconds integer DEFAULT 0 NOT NULL,
    own_only boolean DEFAULT true NOT NULL
);

ALTER TABLE ONLY public.oauth_grants FORCE ROW LEVEL SECURITY;

CREATE TABLE public.oauth_tokens (
    hash bytea NOT NULL,
    grant_id uuid NOT NULL,
    account_id uuid NOT NULL,
    kind text NOT NULL,
    scopes text[] NOT NULL,
    parent bytea,
    challenge text NOT NULL,
    redirect_uri text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    used_at timestamp with time zone
);

ALTER TABLE ONLY public.oauth_tokens FORCE ROW LEVEL SECURITY;

CREATE TABLE public.people (
    account_id uuid NOT NULL,
    plan_id uuid NOT NULL,
    github_user bigint NOT NULL,
    login text NOT NULL,
    role text NOT NULL,
    asked boolean DEFAULT false NOT NULL,
    repository_id bigint NOT NULL
);

ALTER TABLE ONLY public.people FORCE ROW LEVEL SECURITY;

CREATE TABLE public.plans (
    account_id uuid NOT NULL,
    id uuid NOT NULL,
    name text NOT NULL,
    repository_id bigint NOT NULL,
    repository_owner text NOT NULL,
    repository_name text NOT NULL,
    branch text NOT NULL,
    commit_id text NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    request_key text,
    request_digest bytea,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    predecessor_id uuid,
    last_event bigint DEFAULT 0 NOT NULL,
    shared boolean DEFAULT false NOT NULL,
    audience text DEFAULT 'private'::text NOT NULL,
    audience_role text DEFAULT 'viewer'::text NOT NULL,
    shared_publicly boolean DEFAULT false NOT NULL,
    owner_user bigint DEFAULT 0 NOT NULL,
    owner_login text DEFAULT ''::text NOT NULL,
    content_revision integer DEFAULT 0 NOT NULL,
    status text DEFAULT 'draft'::text NOT NULL,
    approval text DEFAULT 'none'::text NOT NULL,
    approved_revision integer DEFAULT 0 NOT NULL,
    archived boolean DEFAULT false NOT NULL,
    steps_total integer DEFAULT 0 NOT NULL,
    steps_closed integer DEFAULT 0 NOT NULL,
    steps_begun boolean DEFAULT false NOT NULL,
    fresh_head text DEFAULT ''::text NOT NULL,
    fresh_at timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    fresh_revision integer DEFAULT 0 NOT NULL,
    fresh_moved integer DEFAULT 0 NOT NULL,
    fresh_edited integer DEFAULT 0 NOT NULL,
    fresh_deleted integer DEFAULT 0 NOT NULL,
    stale_told integer DEFAULT 0 NOT NULL,
    stored_bytes bigint,
    CONSTRAINT plans_commit_id_check CHECK ((commit_id ~ '^[0-9a-f]{40}$'::text))
);

ALTER TABLE ONLY public.plans FORCE ROW LEVEL SECURITY;

CREATE TABLE public.pushes (
    repository_id bigint NOT NULL,
    received bigint DEFAULT 1 NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    due_at timestamp with time zone NOT NULL
);

CREATE TABLE public.reads (
    account_id uuid NOT NULL,
    plan_id uuid NOT NULL,
    id bigint NOT NULL,
    actor_kind text NOT NULL,
    actor_name text NOT NULL,
    tool text NOT NULL,
    status text NOT NULL,
    reason text NOT NULL,
    commit_id text NOT NULL,
    path text NOT NULL,
    blob_id text NOT NULL,
    lines int4multirange NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    actor_account uuid,
    actor_login text DEFAULT ''::text NOT NULL,
    query text DEFAULT ''::text NOT NULL
);

ALTER TABLE ONLY public.reads FORCE ROW LEVEL SECURITY;

ALTER TABLE public.reads ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.reads_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.reviews (
    account_id uuid NOT NULL,
    plan_id uuid NOT NULL,
    id uuid NOT NULL,
    author_account uuid NOT NULL,
    author_user bigint NOT NULL,
    author_login text NOT NULL,
    verdict text NOT NULL,
    revision integer NOT NULL,
    weight text NOT NULL,
    body text NOT NULL,
    origin text,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);

ALTER TABLE ONLY public.reviews FORCE ROW LEVEL SECURITY;

CREATE TABLE public.revisions (
    account_id uuid NOT NULL,
    plan_id uuid NOT NULL,
    number integer NOT NULL,
    author_kind text NOT NULL,
    author_name text NOT NULL,
    body text NOT NULL,
    assumptions jsonb NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    origin text,
    author_account uuid,
    author_user bigint DEFAULT 0 NOT NULL,
    author_login text DEFAULT ''::text NOT NULL
);

ALTER TABLE ONLY public.revisions FORCE ROW LEVEL SECURITY;

CREATE TABLE public.river_job (
    id bigint NOT NULL,
    state public.river_job_state DEFAULT 'available'::public.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);

CREATE SEQUENCE public.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.river_job_id_seq OWNED BY public.river_job.id;

CREATE UNLOGGED TABLE public.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);

CREATE TABLE public.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);

CREATE TABLE public.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);

CREATE SEQUENCE public.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.river_notification_id_seq OWNED BY public.river_notification.id;

CREATE TABLE public.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);

CREATE TABLE public.served_lines (
    account_id uuid NOT NULL,
    plan_id uuid NOT NULL,
    path_digest bytea NOT NULL,
    path text NOT NULL,
    lines int4multirange NOT NULL
);

ALTER TABLE ONLY public.served_lines FORCE ROW LEVEL SECURITY;

CREATE TABLE public.sessions (
    hash bytea NOT NULL,
    account_id uuid NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.sessions FORCE ROW LEVEL SECURITY;

CREATE TABLE public.steps (
    account_id uuid NOT NULL,
    plan_id uuid NOT NULL,
    list jsonb NOT NULL
);

ALTER TABLE ONLY public.steps FORCE ROW LEVEL SECURITY;

CREATE TABLE public.threads (
    account_id uuid NOT NULL,
    plan_id uuid NOT NULL,
    id uuid NOT NULL,
    number integer NOT NULL,
    revision integer NOT NULL,
    quote text NOT NULL,
    anchor jsonb NOT NULL,
    resolved boolean DEFAULT false NOT NULL
);

ALTER TABLE ONLY public.threads FORCE ROW LEVEL SECURITY;

CREATE TABLE public.tickets (
    hash bytea NOT NULL,
    kind text NOT NULL,
    holder bytea NOT NULL,
    account_id uuid,
    return_to text NOT NULL,
    via_host boolean NOT NULL,
    pending bytea,
    expires_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.tickets FORCE ROW LEVEL SECURITY;

CREATE TABLE public.token_usage (
    account_id uuid NOT NULL,
    day date NOT NULL,
    tokens bigint NOT NULL
);

ALTER TABLE ONLY public.token_usage FORCE ROW LEVEL SECURITY;

CREATE TABLE public.turns (
    account_id uuid NOT NULL,
    plan_id uuid NOT NULL,
    id uuid NOT NULL,
    number bigint NOT NULL,
    status text DEFAULT 'queued'::text NOT NULL,
    reason text DEFAULT ''::text NOT NULL,
    message text NOT NULL,
    request_key text,
    request_digest bytea,
    after_event bigint NOT NULL,
    epoch integer DEFAULT 0 NOT NULL,
    held boolean DEFAULT false NOT NULL,
    due_at timestamp with time zone NOT NULL,
    input_tokens integer DEFAULT 0 NOT NULL,
    output_tokens integer DEFAULT 0 NOT NULL,
    cache_read_tokens integer DEFAULT 0 NOT NULL,
    cache_write_tokens integer DEFAULT 0 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    started_at timestamp with time zone,
    ended_at timestamp with time zone,
    starter_account uuid,
    starter_login text DEFAULT ''::text NOT NULL,
    used_checkout boolean DEFAULT false NOT NULL,
    stopped_text bytea DEFAULT '\x'::bytea NOT NULL
);

ALTER TABLE ONLY public.turns FORCE ROW LEVEL SECURITY;

ALTER TABLE public.turns ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.turns_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.watched_paths (
    account_id uuid NOT NULL,
    plan_id uuid NOT NULL,
    revision integer NOT NULL,
    paths text[] NOT NULL
);

ALTER TABLE ONLY public.watched_paths FORCE ROW LEVEL SECURITY;

CREATE TABLE public.webhooks (
    account_id uuid NOT NULL,
    id uuid NOT NULL,
    events text[] NOT NULL,
    format text NOT NULL,
    sealed bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);

ALTER TABLE ONLY public.webhooks FORCE ROW LEVEL SECURITY;

ALTER TABLE ONLY public.river_job ALTER COLUMN id SET DEFAULT nextval('public.river_job_id_seq'::regclass);

ALTER TABLE ONLY public.river_notification ALTER COLUMN id SET DEFAULT nextval('public.river_notification_id_seq'::regclass);

COPY public.accounts (id, name, issuer, subject, created_at, disabled_at) FROM stdin;
72841dc2-034a-45f9-816f-5696cb115a4e	ada	\N	\N	2026-12-25 21:18:40.475542+00	\N
e0f1c8c8-bd93-4cdb-80a3-532953f983f9	grace	\N	\N	2026-12-30 04:50:05.575323+00	\N
4642f218-727e-4140-950f-25972e4b2810	linus	\N	\N	2026-12-30 04:50:05.633196+00	\N
53e34af1-f05a-4f73-a7ca-774791b0b8c2	joan	\N	\N	2026-12-30 04:50:05.640239+00	\N
37c1f4fa-c9fd-40bf-b391-11e322894143	hedy	\N	\N	2026-12-30 04:50:05.646737+00	\N
2741234d-dca3-46a6-9e09-5a0b4c645fa2	mary	github:127.0.0.1:41475	1011	2026-12-30 04:50:08.779267+00	\N
f60d2471-216c-4b64-9a44-4a11def6ea85	A host's user	https://host.example	user-1	2026-12-30 04:50:08.788864+00	\N
8edfc2dc-878f-4e8d-8f7e-92b757df0224	mallory	\N	\N	2026-12-30 04:50:08.789209+00	2026-12-30 04:50:08.793102+00
\.

COPY public.api_keys (id, account_id, name, hash, hint, scopes, created_at, expires_at, last_used_at) FROM stdin;
cd3acd43-d8c2-45e5-a730-9ddb1a630a1b	72841dc2-034a-45f9-816f-5696cb115a4e	a key	\\xf591220940338eb024a32587a19c3a6f53439146d313d5bd4405367d48ed682a	9be5	{plans:read}	2026-12-25 21:18:40.749761+00	\N	\N
151c0bda-30f2-4f93-9808-457464cc6291	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	first key	\\xdbb8a7c49dd2e2c1b66c1ef1b02277b4178c9c19fb92728add1f32e54301a214	3625	{plans:read,plans:write,manage}	2026-12-30 04:50:05.575323+00	\N	2026-12-30 04:50:05.592892+00
240e4c9b-5851-45ad-b475-17a815235a0a	4642f218-727e-4140-950f-25972e4b2810	first key	\\x98e87c33a79f68ee1382580733e9d81f25327062d27e679456d13d3a1df740e4	0d06	{plans:read,plans:write,manage}	2026-12-30 04:50:05.633196+00	\N	2026-12-30 04:50:05.638557+00
b8e97125-b574-460f-b568-8ea28f59eb22	53e34af1-f05a-4f73-a7ca-774791b0b8c2	first key	\\x1d869e8ab444827a3649ff32606a9c3e33577f1e8be0af843a21212b1bc3628b	639d	{plans:read,plans:write,manage}	2026-12-30 04:50:05.640239+00	\N	2026-12-30 04:50:05.645062+00
37c83a18-277c-4bee-9154-d8ea91472bba	37c1f4fa-c9fd-40bf-b391-11e322894143	first key	\\x13280493fa41731f65a790ec36f9516530f8b43f64c58803afaadb0637417d0f	dcc9	{plans:read,plans:write,manage}	2026-12-30 04:50:05.646737+00	\N	2026-12-30 04:50:05.651059+00
967ce92d-fb7f-4364-93f1-bfe04230a4e4	72841dc2-034a-45f9-816f-5696cb115a4e	first key	\\x7cf6432321829079c29736c6031c43c712c67365b5f8a1c6ec78949381bd2418	2174	{plans:read,plans:write,manage}	2026-12-25 21:18:40.475542+00	\N	2026-12-30 04:50:05.725312+00
806f7e9c-6a96-445a-9d98-a1afa07a24a5	2741234d-dca3-46a6-9e09-5a0b4c645fa2	a key	\\x1d070990af75567d37ac863673d172747a93178b57cff9ae3ca659e1565feb14	09e6	{plans:read,plans:write,manage}	2026-12-30 04:50:08.782738+00	\N	\N
ee817564-b899-4eb9-ad04-1914d92bceef	8edfc2dc-878f-4e8d-8f7e-92b757df0224	first key	\\x7e3b1355448b36f485e1ad6bb897d2e62cc3ffdf18733ae4ee04ec431b70c203	c8cc	{plans:read,plans:write,manage}	2026-12-30 04:50:08.789209+00	\N	\N
dd057791-e4b7-4c2d-bf15-5d00a8957fc2	37c1f4fa-c9fd-40bf-b391-11e322894143	expiring	\\xb8486ee891e0d9e5561e419be50f7425dc1dc9e123e1b10c38e82f511a34c7bc	1220	{plans:read}	2026-12-30 04:50:08.750698+00	2100-01-01 00:00:00+00	\N
\.

COPY public.citations (account_id, plan_id, revision, citations) FROM stdin;
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	2	[{"path": "src/order.go", "state": "unread", "endLine": 5, "startLine": 3}, {"path": "src/refund.go", "state": "missing"}]
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	3	{"places": [{"c": 0, "o": 61}, {"c": 1, "o": 126}, {"c": 2, "o": 213}], "version": 2, "citations": [{"line": 3, "path": "README.md", "state": "unread", "intent": "evidence", "checked": ["path", "lines"], "endLine": 3, "startLine": 3}, {"line": 8, "path": "src/refund.go", "state": "new", "intent": "new", "checked": ["path"]}, {"line": 9, "path": "src/order.go", "state": "unread", "intent": "edit", "checked": ["path", "lines"], "endLine": 4, "startLine": 4}], "unknownNames": []}
37c1f4fa-c9fd-40bf-b391-11e322894143	6a146210-a3a2-49a6-a89c-4ae831168ed6	1	{"places": [{"c": 0, "o": 15}, {"c": 1, "o": 36}], "version": 2, "citations": [{"line": 1, "path": "README.md", "state": "unread", "intent": "evidence", "checked": ["path", "lines"], "endLine": 3, "startLine": 3}, {"line": 1, "path": "src/order.go", "state": "unread", "intent": "evidence", "checked": ["path", "lines"], "endLine": 5, "startLine": 3}], "unknownNames": []}
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	1	{"places": [{"c": 0, "o": 27}], "version": 2, "citations": [{"line": 1, "path": "src/order.go", "state": "unread", "intent": "edit", "checked": ["path", "lines"], "endLine": 4, "startLine": 4}], "unknownNames": []}
37c1f4fa-c9fd-40bf-b391-11e322894143	f57c8837-2b07-424e-a18e-de1bbae41ac1	1	{"places": [{"c": 0, "o": 15}], "version": 2, "citations": [{"line": 1, "path": "README.md", "state": "unread", "intent": "evidence", "checked": ["path", "lines"], "endLine": 1, "startLine": 1}], "unknownNames": []}
72841dc2-034a-45f9-816f-5696cb115a4e	9e0277fa-a2eb-434c-8458-80e2f10ac460	1	{"places": [{"c": 0, "o": 21}, {"c": 1, "o": 35}], "version": 2, "citations": [{"line": 1, "path": "src/order.go", "state": "unread", "intent": "edit", "checked": ["path", "lines"], "endLine": 5, "startLine": 3}, {"line": 1, "path": "src/refund.go", "state": "new", "intent": "new", "checked": ["path"]}], "unknownNames": []}
37c1f4fa-c9fd-40bf-b391-11e322894143	ba42ca2c-f41e-4cf2-a81d-871eb70151a8	1	{"places": [{"c": 0, "o": 27}], "version": 2, "citations": [{"line": 1, "path": "src/order.go", "state": "unread", "intent": "edit", "checked": ["path", "lines"], "endLine": 4, "startLine": 4}], "unknownNames": []}
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	1	{"places": [{"c": 0, "o": 18}], "version": 2, "citations": [{"line": 1, "path": "src/order.go", "state": "unread", "intent": "evidence", "checked": ["path", "lines"], "endLine": 5, "startLine": 3}], "unknownNames": []}
\.

COPY public.comments (account_id, plan_id, id, thread_id, author_account, author_user, author_login, author_kind, author_name, body, origin, created_at, edited_at) FROM stdin;
72841dc2-034a-45f9-816f-5696cb115a4e	9e0277fa-a2eb-434c-8458-80e2f10ac460	f6199395-b8b0-4407-81f2-5274150324ee	f6199395-b8b0-4407-81f2-5274150324ee	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	1005	grace	person	first key	Is this still wanted?	\N	2026-12-30 04:50:05.793746+00	\N
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	7660cd25-e622-469d-a7bd-ade0e20db655	7660cd25-e622-469d-a7bd-ade0e20db655	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	1005	grace	person	first key	Why twice, @hedy? Ask @linus and @alan.	key:9881eb4422980807407ade2d670b114affaa402637a73b15e0bb96092e2a08d9	2026-12-30 04:50:05.967169+00	\N
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	9915410f-e5c8-42ae-967a-ac31038716dd	7660cd25-e622-469d-a7bd-ade0e20db655	37c1f4fa-c9fd-40bf-b391-11e322894143	1004	hedy	person	first key	It is what the bank allows.	\N	2026-12-30 04:50:05.973163+00	\N
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	b57efb93-676a-4ad2-99a2-1f125c2a615d	84040208-88e5-4b81-b330-9b70927ff4ca	37c1f4fa-c9fd-40bf-b391-11e322894143	1004	hedy	person	first key	A reply that outlasts its thread's author.	\N	2026-12-30 04:50:06.52194+00	\N
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	c633236b-a28a-42a7-ba84-7f16d4639657	c633236b-a28a-42a7-ba84-7f16d4639657	4642f218-727e-4140-950f-25972e4b2810	1008	linus	person	first key	Is this the place?	\N	2026-12-30 04:50:06.563148+00	\N
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	efb43815-7d3c-4b6c-b0e7-2c8e68a2249a	efb43815-7d3c-4b6c-b0e7-2c8e68a2249a	4642f218-727e-4140-950f-25972e4b2810	1008	linus	person	first key	Are you sure, @grace?	\N	2026-12-30 04:50:06.568071+00	2026-12-30 04:50:06.572679+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	81bb5c9c-5e73-461e-9ebf-3b111432a979	a8a5e74f-fa37-4008-887d-f929d9f29ac0	4642f218-727e-4140-950f-25972e4b2810	1008	linus	person	first key	A reply to what was deleted.	\N	2026-12-30 04:50:06.580852+00	\N
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	03766845-041e-4724-a2ed-3ecbe958085c	03766845-041e-4724-a2ed-3ecbe958085c	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	1005	grace	person	first key	Which bank?	\N	2026-12-30 04:50:06.588262+00	\N
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	34cb9777-b63f-49ef-9641-4400abcaee5a	03766845-041e-4724-a2ed-3ecbe958085c	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	1005	grace	model	anthropic/scripted	Ours.	14/0	2026-12-30 04:50:06.60459+00	\N
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	9af30f53-f6e1-4571-b49a-f564d2da4c7c	9af30f53-f6e1-4571-b49a-f564d2da4c7c	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	1005	grace	person	first key	Carry me.	\N	2026-12-30 04:50:07.266228+00	\N
37c1f4fa-c9fd-40bf-b391-11e322894143	ba42ca2c-f41e-4cf2-a81d-871eb70151a8	9af30f53-f6e1-4571-b49a-f564d2da4c7c	9af30f53-f6e1-4571-b49a-f564d2da4c7c	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	1005	grace	person	first key	Carry me.	\N	2026-12-30 04:50:07.266228+00	\N
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	70671326-c482-49ea-89ba-8141b481f25a	70671326-c482-49ea-89ba-8141b481f25a	37c1f4fa-c9fd-40bf-b391-11e322894143	1004	hedy	client	Agent	From an agent.	\N	2026-12-30 04:50:08.769888+00	\N
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	759d73fe-3ec5-44c4-b62d-c66677d13e3e	759d73fe-3ec5-44c4-b62d-c66677d13e3e	53e34af1-f05a-4f73-a7ca-774791b0b8c2	1009	joan	person	first key	Remark 1	\N	2026-12-30 04:50:09.290826+00	\N
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	847232df-0a2d-4fbe-8ea4-da12de857580	847232df-0a2d-4fbe-8ea4-da12de857580	53e34af1-f05a-4f73-a7ca-774791b0b8c2	1009	joan	person	first key	Remark 2	\N	2026-12-30 04:50:09.297397+00	\N
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	3513f4e3-fee2-4b15-93a6-5b45b5dc0de0	3513f4e3-fee2-4b15-93a6-5b45b5dc0de0	53e34af1-f05a-4f73-a7ca-774791b0b8c2	1009	joan	person	first key	Remark 3	\N	2026-12-30 04:50:09.301029+00	\N
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	945572b4-34ee-4ec6-9849-a39064c6f418	945572b4-34ee-4ec6-9849-a39064c6f418	53e34af1-f05a-4f73-a7ca-774791b0b8c2	1009	joan	person	first key	Remark 4	\N	2026-12-30 04:50:09.304585+00	\N
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	86824ae5-68ce-4a88-8d26-fb79bb8f0efe	86824ae5-68ce-4a88-8d26-fb79bb8f0efe	53e34af1-f05a-4f73-a7ca-774791b0b8c2	1009	joan	person	first key	Remark 5	\N	2026-12-30 04:50:09.308077+00	\N
\.

COPY public.deliveries (account_id, id, webhook_id, plan_id, event, data, plan_name, repository, by_login, state, attempts, status, due_at, created_at) FROM stdin;
37c1f4fa-c9fd-40bf-b391-11e322894143	21a358cc-8164-4748-8984-654130f4d80e	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	turn.ended	{"turn":"f00c1fda-7b22-467f-889c-6042a5d96b73","status":"completed"}	Refunds	acme/shop		delivered	1	204	2026-12-30 04:50:06.207764+00	2100-12-30 04:50:05.863095+00
37c1f4fa-c9fd-40bf-b391-11e322894143	5d448bfa-302a-4a84-9cba-4a71ba18a0f6	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	turn.ended	{"turn":"a0c8a813-7178-4af5-b394-3d26b78a5559","status":"completed"}	Refunds	acme/shop		delivered	1	204	2026-12-30 04:50:06.209693+00	2100-12-30 04:50:05.926847+00
37c1f4fa-c9fd-40bf-b391-11e322894143	8118c217-2627-4919-a384-6cb8938c2142	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	plan.status-changed	{"status":"in-review","previousStatus":"draft"}	Refunds	acme/shop		delivered	1	204	2026-12-30 04:50:06.211234+00	2100-12-30 04:50:05.944014+00
37c1f4fa-c9fd-40bf-b391-11e322894143	5b7bcdf5-9c91-4258-98d2-771d11e3434e	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	plan.status-changed	{"status":"in-progress","previousStatus":"in-review"}	Refunds	acme/shop		delivered	1	204	2026-12-30 04:50:06.219002+00	2100-12-30 04:50:05.991105+00
37c1f4fa-c9fd-40bf-b391-11e322894143	270356c2-afb4-4347-b6a2-5bdce48410a0	cc46342d-d74d-44d0-9a83-6c288f7a0161	056b3a28-50e0-4f54-91d6-9dd02668b1f6	turn.ended	{"turn":"16e8c43d-e211-477d-8635-5a9ea53256ef","status":"failed","reason":"model-rejected","message":"The model's provider refused the request. The operator should check the model's name, key and quota; `groundplan doctor` tries them."}	Turns that stopped	acme/shop		delivered	1	204	2026-12-30 04:50:07.220543+00	2100-12-30 04:50:07.160478+00
37c1f4fa-c9fd-40bf-b391-11e322894143	23f22e83-4067-4856-adf6-d5967068cdd0	cc46342d-d74d-44d0-9a83-6c288f7a0161	056b3a28-50e0-4f54-91d6-9dd02668b1f6	turn.ended	{"turn":"e490f61d-7095-49af-9843-e44bd615708e","status":"cancelled"}	Turns that stopped	acme/shop		delivered	1	204	2026-12-30 04:50:07.221412+00	2100-12-30 04:50:07.175604+00
37c1f4fa-c9fd-40bf-b391-11e322894143	c76a47c5-5993-4a0f-8f01-645fd1c00043	cc46342d-d74d-44d0-9a83-6c288f7a0161	6a146210-a3a2-49a6-a89c-4ae831168ed6	review.submitted	{"review":"89935393-8b1f-4a36-892e-49e7f1a91894","verdict":"approve","revision":1}	Approved alone	acme/shop	hedy	delivered	1	204	2026-12-30 04:50:07.222531+00	2100-12-30 04:50:07.194089+00
37c1f4fa-c9fd-40bf-b391-11e322894143	b965e2d0-0e10-44c6-8cab-3068e6e2a4af	d954f3ba-c061-45f4-815f-92b811bed37e	6a146210-a3a2-49a6-a89c-4ae831168ed6	review.submitted	{"review":"89935393-8b1f-4a36-892e-49e7f1a91894","verdict":"approve","revision":1}	Approved alone	acme/shop	hedy	delivered	1	204	2026-12-30 04:50:07.225098+00	2100-12-30 04:50:07.194131+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7bbbe28f-b58b-4b1b-88bb-0f7829492b90	cc46342d-d74d-44d0-9a83-6c288f7a0161	6a146210-a3a2-49a6-a89c-4ae831168ed6	plan.status-changed	{"status":"approved","previousStatus":"draft"}	Approved alone	acme/shop		delivered	1	204	2026-12-30 04:50:07.228246+00	2100-12-30 04:50:07.195399+00
37c1f4fa-c9fd-40bf-b391-11e322894143	45a4a444-e1e6-42b0-9679-106a53d82316	d954f3ba-c061-45f4-815f-92b811bed37e	7f295374-1e2b-417c-84bf-2cb2eb008785	review.submitted	{"review":"43db6fc3-6d9f-49a0-9d98-b422bb2d76ff","verdict":"approve","revision":3}	Refunds	acme/shop	linus	delivered	1	204	2026-12-30 04:50:07.214777+00	2100-12-30 04:50:07.10512+00
37c1f4fa-c9fd-40bf-b391-11e322894143	60aed7db-a0ed-47cd-926b-8f8e2df5e530	cc46342d-d74d-44d0-9a83-6c288f7a0161	89be3b4a-30de-4a64-8660-8e49ec93aed7	review.submitted	{"review":"4d5b613c-c878-49ed-b8d2-62aa6cb1fafd","verdict":"approve","revision":1}	An approval that ended	acme/shop	grace	delivered	1	204	2026-12-30 04:50:07.229084+00	2100-12-30 04:50:07.221044+00
37c1f4fa-c9fd-40bf-b391-11e322894143	b7c3f827-9468-4adf-80e9-a8c6d94be572	d954f3ba-c061-45f4-815f-92b811bed37e	89be3b4a-30de-4a64-8660-8e49ec93aed7	review.submitted	{"review":"4d5b613c-c878-49ed-b8d2-62aa6cb1fafd","verdict":"approve","revision":1}	An approval that ended	acme/shop	grace	delivered	1	204	2026-12-30 04:50:07.229825+00	2100-12-30 04:50:07.221075+00
37c1f4fa-c9fd-40bf-b391-11e322894143	aa8de073-fbdd-47a5-9fa0-ca43518af55c	cc46342d-d74d-44d0-9a83-6c288f7a0161	89be3b4a-30de-4a64-8660-8e49ec93aed7	plan.status-changed	{"status":"approved","previousStatus":"draft"}	An approval that ended	acme/shop		delivered	1	204	2026-12-30 04:50:07.230512+00	2100-12-30 04:50:07.223082+00
37c1f4fa-c9fd-40bf-b391-11e322894143	ed036cb1-8f72-4aba-9382-b5443693c017	cc46342d-d74d-44d0-9a83-6c288f7a0161	89be3b4a-30de-4a64-8660-8e49ec93aed7	plan.status-changed	{"status":"in-review","previousStatus":"approved"}	An approval that ended	acme/shop		delivered	1	204	2026-12-30 04:50:07.232723+00	2100-12-30 04:50:07.227754+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7ef0a281-ef12-467a-b3e4-d824fef01ead	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	comment.created	{"thread":"7660cd25-e622-469d-a7bd-ade0e20db655","comment":"7660cd25-e622-469d-a7bd-ade0e20db655"}	Refunds	acme/shop	grace	delivered	1	204	2026-12-30 04:50:06.21258+00	2100-12-30 04:50:05.968712+00
37c1f4fa-c9fd-40bf-b391-11e322894143	dcc8daaa-a7fd-4026-a488-c54d4a34bdf2	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	comment.created	{"thread":"7660cd25-e622-469d-a7bd-ade0e20db655","comment":"9915410f-e5c8-42ae-967a-ac31038716dd"}	Refunds	acme/shop	hedy	delivered	1	204	2026-12-30 04:50:06.213908+00	2100-12-30 04:50:05.974246+00
37c1f4fa-c9fd-40bf-b391-11e322894143	5ee0e365-77ed-4126-991a-f045fbbdc4d2	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	review.submitted	{"review":"6f0ea003-5199-4deb-b050-b676c6c55d16","verdict":"request-changes","revision":1}	Refunds	acme/shop	grace	delivered	1	204	2026-12-30 04:50:06.215414+00	2100-12-30 04:50:05.98151+00
37c1f4fa-c9fd-40bf-b391-11e322894143	5ae80f61-0e12-44bc-be4a-871d5e6984cb	d954f3ba-c061-45f4-815f-92b811bed37e	7f295374-1e2b-417c-84bf-2cb2eb008785	review.submitted	{"review":"6f0ea003-5199-4deb-b050-b676c6c55d16","verdict":"request-changes","revision":1}	Refunds	acme/shop	grace	delivered	1	204	2026-12-30 04:50:06.216445+00	2100-12-30 04:50:05.98154+00
37c1f4fa-c9fd-40bf-b391-11e322894143	95fba644-adca-42f3-a87d-c5e1c049df90	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	plan.status-changed	{"status":"changes-requested","previousStatus":"in-review"}	Refunds	acme/shop		delivered	1	204	2026-12-30 04:50:06.217409+00	2100-12-30 04:50:05.983306+00
37c1f4fa-c9fd-40bf-b391-11e322894143	94a91fe3-f5b9-4c3d-8c8d-31327976e42c	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	plan.status-changed	{"status":"in-review","previousStatus":"changes-requested"}	Refunds	acme/shop		delivered	1	204	2026-12-30 04:50:06.218144+00	2100-12-30 04:50:05.988454+00
37c1f4fa-c9fd-40bf-b391-11e322894143	873d5d76-4ac6-4306-b3fa-0192d38c836a	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	turn.ended	{"turn":"700244fa-e40a-4670-bfff-1983263df988","status":"completed"}	Refunds	acme/shop		delivered	1	204	2026-12-30 04:50:06.219797+00	2100-12-30 04:50:06.011826+00
37c1f4fa-c9fd-40bf-b391-11e322894143	3a83ac68-8edc-4e07-a587-ac252a757088	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	comment.created	{"thread":"2d1f9382-0f16-4fbd-8d28-300c841e3d95","comment":"2d1f9382-0f16-4fbd-8d28-300c841e3d95"}	Refunds	acme/shop	eve	delivered	1	204	2026-12-30 04:50:06.707819+00	2100-12-30 04:50:06.511493+00
37c1f4fa-c9fd-40bf-b391-11e322894143	2c4ac1d3-032e-4dc8-bb31-6f6d20b9d28a	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	comment.created	{"thread":"84040208-88e5-4b81-b330-9b70927ff4ca","comment":"84040208-88e5-4b81-b330-9b70927ff4ca"}	Refunds	acme/shop	eve	delivered	1	204	2026-12-30 04:50:06.709454+00	2100-12-30 04:50:06.518508+00
37c1f4fa-c9fd-40bf-b391-11e322894143	ec73af47-6da3-4702-9519-ea0f7801b413	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	comment.created	{"thread":"84040208-88e5-4b81-b330-9b70927ff4ca","comment":"b57efb93-676a-4ad2-99a2-1f125c2a615d"}	Refunds	acme/shop	hedy	delivered	1	204	2026-12-30 04:50:06.710861+00	2100-12-30 04:50:06.523153+00
37c1f4fa-c9fd-40bf-b391-11e322894143	806fa4a9-a20f-49ba-83f4-2562dfc20d14	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	review.submitted	{"review":"7ade0ff2-5305-4cbc-86eb-4595e92a845d","verdict":"approve","revision":2}	Refunds	acme/shop	eve	delivered	1	204	2026-12-30 04:50:06.71259+00	2100-12-30 04:50:06.533613+00
37c1f4fa-c9fd-40bf-b391-11e322894143	92184d47-469f-43f2-b28c-ee8d714d783e	d954f3ba-c061-45f4-815f-92b811bed37e	7f295374-1e2b-417c-84bf-2cb2eb008785	review.submitted	{"review":"7ade0ff2-5305-4cbc-86eb-4595e92a845d","verdict":"approve","revision":2}	Refunds	acme/shop	eve	delivered	1	204	2026-12-30 04:50:06.714187+00	2100-12-30 04:50:06.533651+00
37c1f4fa-c9fd-40bf-b391-11e322894143	fcad5037-c815-4c35-aba7-fb62bcf95b2f	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	comment.created	{"thread":"c633236b-a28a-42a7-ba84-7f16d4639657","comment":"c633236b-a28a-42a7-ba84-7f16d4639657"}	Refunds	acme/shop	linus	delivered	1	204	2026-12-30 04:50:06.715779+00	2100-12-30 04:50:06.564321+00
37c1f4fa-c9fd-40bf-b391-11e322894143	d10dbac0-10a8-40e0-985a-7216e4ac42c1	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	comment.created	{"thread":"efb43815-7d3c-4b6c-b0e7-2c8e68a2249a","comment":"efb43815-7d3c-4b6c-b0e7-2c8e68a2249a"}	Refunds	acme/shop	linus	delivered	1	204	2026-12-30 04:50:06.716794+00	2100-12-30 04:50:06.569102+00
37c1f4fa-c9fd-40bf-b391-11e322894143	24ac9e30-eb05-4789-ad95-0d0c62527a99	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	comment.created	{"thread":"a8a5e74f-fa37-4008-887d-f929d9f29ac0","comment":"a8a5e74f-fa37-4008-887d-f929d9f29ac0"}	Refunds	acme/shop	grace	delivered	1	204	2026-12-30 04:50:06.717756+00	2100-12-30 04:50:06.578132+00
37c1f4fa-c9fd-40bf-b391-11e322894143	99b12809-7279-4a6e-a131-62235037e5b1	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	comment.created	{"thread":"70671326-c482-49ea-89ba-8141b481f25a","comment":"70671326-c482-49ea-89ba-8141b481f25a"}	Refunds	acme/shop	hedy	delivered	1	204	2026-12-30 04:50:09.216866+00	2100-12-30 04:50:08.770862+00
53e34af1-f05a-4f73-a7ca-774791b0b8c2	8b3b9c2d-d12e-4b10-aa59-b672b95c2517	5c3ddce9-d12a-49b4-a302-57eddd802720	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	comment.created	{"thread":"847232df-0a2d-4fbe-8ea4-da12de857580","comment":"847232df-0a2d-4fbe-8ea4-da12de857580"}	Work that waits	acme/site	joan	pending	0	0	2016-12-30 04:50:09.298523+00	2100-12-30 04:50:09.298523+00
53e34af1-f05a-4f73-a7ca-774791b0b8c2	21d644ba-0cd7-4015-bdb3-6e42f7fa16b5	5c3ddce9-d12a-49b4-a302-57eddd802720	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	comment.created	{"thread":"3513f4e3-fee2-4b15-93a6-5b45b5dc0de0","comment":"3513f4e3-fee2-4b15-93a6-5b45b5dc0de0"}	Work that waits	acme/site	joan	pending	0	0	2016-12-30 04:50:09.302121+00	2100-12-30 04:50:09.302121+00
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f1b8c72a-1fad-451a-9ee6-bd4aa25dee54	5c3ddce9-d12a-49b4-a302-57eddd802720	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	comment.created	{"thread":"945572b4-34ee-4ec6-9849-a39064c6f418","comment":"945572b4-34ee-4ec6-9849-a39064c6f418"}	Work that waits	acme/site	joan	pending	0	0	2016-12-30 04:50:09.305665+00	2100-12-30 04:50:09.305665+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f3fbb9e-18b4-4f8a-bc2a-e8f78e52554d	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	comment.created	{"thread":"a8a5e74f-fa37-4008-887d-f929d9f29ac0","comment":"81bb5c9c-5e73-461e-9ebf-3b111432a979"}	Refunds	acme/shop	linus	delivered	1	204	2026-12-30 04:50:06.718557+00	2100-12-30 04:50:06.581642+00
37c1f4fa-c9fd-40bf-b391-11e322894143	34422fed-e64b-4833-937b-80683bf4b454	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	comment.created	{"thread":"03766845-041e-4724-a2ed-3ecbe958085c","comment":"03766845-041e-4724-a2ed-3ecbe958085c"}	Refunds	acme/shop	grace	delivered	1	204	2026-12-30 04:50:06.719433+00	2100-12-30 04:50:06.589142+00
37c1f4fa-c9fd-40bf-b391-11e322894143	4457373d-c4c7-4b7a-8230-01ed602db12e	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	comment.created	{"thread":"03766845-041e-4724-a2ed-3ecbe958085c","comment":"34cb9777-b63f-49ef-9641-4400abcaee5a"}	Refunds	acme/shop	grace	delivered	1	204	2026-12-30 04:50:06.720219+00	2100-12-30 04:50:06.605747+00
37c1f4fa-c9fd-40bf-b391-11e322894143	a377e5f4-21e1-4698-aebf-d5372ae4a9f6	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	turn.ended	{"turn":"c836f867-9360-427b-b751-8a63675a6f3e","status":"completed"}	Refunds	acme/shop		delivered	1	204	2026-12-30 04:50:06.721117+00	2100-12-30 04:50:06.612068+00
37c1f4fa-c9fd-40bf-b391-11e322894143	adbc21aa-4e09-4569-ab3a-cfcb75b2e2e5	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	review.submitted	{"review":"43db6fc3-6d9f-49a0-9d98-b422bb2d76ff","verdict":"approve","revision":3}	Refunds	acme/shop	linus	delivered	1	204	2026-12-30 04:50:07.213663+00	2100-12-30 04:50:07.105081+00
37c1f4fa-c9fd-40bf-b391-11e322894143	3840d8c1-a08e-4fd0-b774-96eca665220a	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	review.submitted	{"review":"36badf93-7a86-4983-a0fc-3d0ef08d240f","verdict":"approve","revision":3}	Refunds	acme/shop	hedy	delivered	1	204	2026-12-30 04:50:07.216145+00	2100-12-30 04:50:07.111118+00
37c1f4fa-c9fd-40bf-b391-11e322894143	0a0c1b08-43b2-43c2-81a8-f8aef0caaa05	d954f3ba-c061-45f4-815f-92b811bed37e	7f295374-1e2b-417c-84bf-2cb2eb008785	review.submitted	{"review":"36badf93-7a86-4983-a0fc-3d0ef08d240f","verdict":"approve","revision":3}	Refunds	acme/shop	hedy	delivered	1	204	2026-12-30 04:50:07.217505+00	2100-12-30 04:50:07.111154+00
37c1f4fa-c9fd-40bf-b391-11e322894143	27b4a18c-dd9f-4bc6-b289-310d068939b7	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	review.submitted	{"review":"6e20f98a-0b44-47aa-8444-d9315397cf81","verdict":"approve","revision":3}	Refunds	acme/shop	grace	delivered	1	204	2026-12-30 04:50:07.218876+00	2100-12-30 04:50:07.117452+00
37c1f4fa-c9fd-40bf-b391-11e322894143	d5f3b9e2-502a-4d87-9653-679ac5c7a3f5	d954f3ba-c061-45f4-815f-92b811bed37e	7f295374-1e2b-417c-84bf-2cb2eb008785	review.submitted	{"review":"6e20f98a-0b44-47aa-8444-d9315397cf81","verdict":"approve","revision":3}	Refunds	acme/shop	grace	delivered	1	204	2026-12-30 04:50:07.219747+00	2100-12-30 04:50:07.1175+00
37c1f4fa-c9fd-40bf-b391-11e322894143	93ffa10f-b89e-4bb8-89b1-b833237c2c4d	cc46342d-d74d-44d0-9a83-6c288f7a0161	3f87b917-7160-4339-a3fd-8ee7f84acca6	comment.created	{"thread":"9af30f53-f6e1-4571-b49a-f564d2da4c7c","comment":"9af30f53-f6e1-4571-b49a-f564d2da4c7c"}	Changes requested	acme/shop	grace	delivered	1	204	2026-12-30 04:50:07.706562+00	2100-12-30 04:50:07.268033+00
37c1f4fa-c9fd-40bf-b391-11e322894143	e79f86be-7156-4a61-b708-3bfbcd98625d	cc46342d-d74d-44d0-9a83-6c288f7a0161	3f87b917-7160-4339-a3fd-8ee7f84acca6	review.submitted	{"review":"750913f0-5c40-453f-be3c-518a66d9730b","verdict":"request-changes","revision":1}	Changes requested	acme/shop	grace	delivered	1	204	2026-12-30 04:50:07.707939+00	2100-12-30 04:50:07.2773+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7c1908bf-3932-4bf2-8a65-5fa8235f30b3	d954f3ba-c061-45f4-815f-92b811bed37e	3f87b917-7160-4339-a3fd-8ee7f84acca6	review.submitted	{"review":"750913f0-5c40-453f-be3c-518a66d9730b","verdict":"request-changes","revision":1}	Changes requested	acme/shop	grace	delivered	1	204	2026-12-30 04:50:07.709422+00	2100-12-30 04:50:07.277333+00
37c1f4fa-c9fd-40bf-b391-11e322894143	58128949-48d0-4a86-a56b-ca6edd75fb8d	cc46342d-d74d-44d0-9a83-6c288f7a0161	3f87b917-7160-4339-a3fd-8ee7f84acca6	plan.status-changed	{"status":"changes-requested","previousStatus":"draft"}	Changes requested	acme/shop		delivered	1	204	2026-12-30 04:50:07.710941+00	2100-12-30 04:50:07.279981+00
37c1f4fa-c9fd-40bf-b391-11e322894143	797647d1-8d6b-469f-913c-da1f7b6343f1	cc46342d-d74d-44d0-9a83-6c288f7a0161	53c75a69-93d9-4dea-a7bd-7c4982e9f8af	review.submitted	{"review":"ce019013-0cb4-445a-ac53-f6e4221f07c7","verdict":"approve","revision":1}	Done	acme/shop	hedy	delivered	1	204	2026-12-30 04:50:07.712478+00	2100-12-30 04:50:07.297305+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7662e0ee-ef95-4f4a-9802-e6485d41d8c0	d954f3ba-c061-45f4-815f-92b811bed37e	53c75a69-93d9-4dea-a7bd-7c4982e9f8af	review.submitted	{"review":"ce019013-0cb4-445a-ac53-f6e4221f07c7","verdict":"approve","revision":1}	Done	acme/shop	hedy	delivered	1	204	2026-12-30 04:50:07.713592+00	2100-12-30 04:50:07.297345+00
37c1f4fa-c9fd-40bf-b391-11e322894143	cbd9e67d-14df-4695-ab06-67110de39108	cc46342d-d74d-44d0-9a83-6c288f7a0161	53c75a69-93d9-4dea-a7bd-7c4982e9f8af	plan.status-changed	{"status":"approved","previousStatus":"draft"}	Done	acme/shop		delivered	1	204	2026-12-30 04:50:07.714431+00	2100-12-30 04:50:07.298881+00
37c1f4fa-c9fd-40bf-b391-11e322894143	e1417587-ac80-4efd-b79c-9e1ff840fc87	cc46342d-d74d-44d0-9a83-6c288f7a0161	53c75a69-93d9-4dea-a7bd-7c4982e9f8af	plan.status-changed	{"status":"done","previousStatus":"approved"}	Done	acme/shop		delivered	1	204	2026-12-30 04:50:07.715096+00	2100-12-30 04:50:07.303052+00
37c1f4fa-c9fd-40bf-b391-11e322894143	921ea5d0-732d-4cdd-a8aa-b9ff6fb5288d	cc46342d-d74d-44d0-9a83-6c288f7a0161	f57c8837-2b07-424e-a18e-de1bbae41ac1	plan.status-changed	{"status":"archived","previousStatus":"draft"}	Abandoned	acme/shop		delivered	1	204	2026-12-30 04:50:07.715857+00	2100-12-30 04:50:07.315317+00
37c1f4fa-c9fd-40bf-b391-11e322894143	859104cc-1809-4087-a5ed-32134773de27	cc46342d-d74d-44d0-9a83-6c288f7a0161	3f87b917-7160-4339-a3fd-8ee7f84acca6	plan.stale	{"head":"8fe71ee5d9e7700019c079419d7a00e316a7ff81","edited":1,"deleted":0}	Changes requested	acme/shop		delivered	1	204	2026-12-30 04:50:09.206981+00	2100-12-30 04:50:08.714785+00
37c1f4fa-c9fd-40bf-b391-11e322894143	b5605923-48fc-4ae0-ae0e-036a9001bfd6	d954f3ba-c061-45f4-815f-92b811bed37e	3f87b917-7160-4339-a3fd-8ee7f84acca6	plan.stale	{"head":"8fe71ee5d9e7700019c079419d7a00e316a7ff81","edited":1,"deleted":0}	Changes requested	acme/shop		delivered	1	204	2026-12-30 04:50:09.21018+00	2100-12-30 04:50:08.714833+00
37c1f4fa-c9fd-40bf-b391-11e322894143	c446e2f6-b6df-42ad-a8b5-34ca26396c11	0592d936-d7a7-4115-b57f-fe5963a69a83	3f87b917-7160-4339-a3fd-8ee7f84acca6	plan.stale	{"head":"8fe71ee5d9e7700019c079419d7a00e316a7ff81","edited":1,"deleted":0}	Changes requested	acme/shop		failed	1	410	2026-12-30 04:50:09.210935+00	2100-12-30 04:50:08.714956+00
37c1f4fa-c9fd-40bf-b391-11e322894143	423e2164-d41c-45fb-aff8-5fc587afadf9	cc46342d-d74d-44d0-9a83-6c288f7a0161	6a146210-a3a2-49a6-a89c-4ae831168ed6	plan.stale	{"head":"8fe71ee5d9e7700019c079419d7a00e316a7ff81","edited":1,"deleted":0}	Approved alone	acme/shop		delivered	1	204	2026-12-30 04:50:09.211648+00	2100-12-30 04:50:08.7205+00
37c1f4fa-c9fd-40bf-b391-11e322894143	cdc082e3-05bf-4a2d-a847-986b77ae0e3d	d954f3ba-c061-45f4-815f-92b811bed37e	6a146210-a3a2-49a6-a89c-4ae831168ed6	plan.stale	{"head":"8fe71ee5d9e7700019c079419d7a00e316a7ff81","edited":1,"deleted":0}	Approved alone	acme/shop		delivered	1	204	2026-12-30 04:50:09.212377+00	2100-12-30 04:50:08.720538+00
37c1f4fa-c9fd-40bf-b391-11e322894143	043e07a3-582c-4600-91e1-1c94db5c389b	0592d936-d7a7-4115-b57f-fe5963a69a83	6a146210-a3a2-49a6-a89c-4ae831168ed6	plan.stale	{"head":"8fe71ee5d9e7700019c079419d7a00e316a7ff81","edited":1,"deleted":0}	Approved alone	acme/shop		failed	1	410	2026-12-30 04:50:09.213373+00	2100-12-30 04:50:08.720553+00
37c1f4fa-c9fd-40bf-b391-11e322894143	9a7f3ce4-3610-4850-8deb-c330cac77aa0	cc46342d-d74d-44d0-9a83-6c288f7a0161	7f295374-1e2b-417c-84bf-2cb2eb008785	plan.stale	{"head":"8fe71ee5d9e7700019c079419d7a00e316a7ff81","edited":1,"deleted":0}	Refunds	acme/shop		delivered	1	204	2026-12-30 04:50:09.214181+00	2100-12-30 04:50:08.724983+00
37c1f4fa-c9fd-40bf-b391-11e322894143	d0ec80d8-cc08-447b-90f0-0184a2800421	d954f3ba-c061-45f4-815f-92b811bed37e	7f295374-1e2b-417c-84bf-2cb2eb008785	plan.stale	{"head":"8fe71ee5d9e7700019c079419d7a00e316a7ff81","edited":1,"deleted":0}	Refunds	acme/shop		delivered	1	204	2026-12-30 04:50:09.214975+00	2100-12-30 04:50:08.72502+00
37c1f4fa-c9fd-40bf-b391-11e322894143	f1b1d90c-56a6-4560-bb04-98c108733495	0592d936-d7a7-4115-b57f-fe5963a69a83	7f295374-1e2b-417c-84bf-2cb2eb008785	plan.stale	{"head":"8fe71ee5d9e7700019c079419d7a00e316a7ff81","edited":1,"deleted":0}	Refunds	acme/shop		failed	1	410	2026-12-30 04:50:09.216144+00	2100-12-30 04:50:08.725035+00
53e34af1-f05a-4f73-a7ca-774791b0b8c2	d9a47f35-9e94-4437-9a40-3ff9013c330b	5c3ddce9-d12a-49b4-a302-57eddd802720	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	comment.created	{"thread":"86824ae5-68ce-4a88-8d26-fb79bb8f0efe","comment":"86824ae5-68ce-4a88-8d26-fb79bb8f0efe"}	Work that waits	acme/site	joan	pending	0	0	2016-12-30 04:50:09.309213+00	2100-12-30 04:50:09.309213+00
53e34af1-f05a-4f73-a7ca-774791b0b8c2	ee9ecbe7-ef07-413f-a42a-5e32fde8c708	5c3ddce9-d12a-49b4-a302-57eddd802720	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	comment.created	{"thread":"759d73fe-3ec5-44c4-b62d-c66677d13e3e","comment":"759d73fe-3ec5-44c4-b62d-c66677d13e3e"}	Work that waits	acme/site	joan	pending	1	0	2016-12-30 04:50:09.294487+00	2100-12-30 04:50:09.294487+00
\.

COPY public.events (account_id, plan_id, id, type, data, created_at) FROM stdin;
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	1	turn.started	{"turn":"16628f57-d78b-4f26-8948-5319383f1e95"}	2026-12-25 21:18:40.599885+00
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	2	text.delta	{"turn":"16628f57-d78b-4f26-8948-5319383f1e95","step":1,"text":"Let me look."}	2026-12-25 21:18:40.614446+00
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	3	tool.called	{"turn":"16628f57-d78b-4f26-8948-5319383f1e95","step":1,"call":"call_MGJGFCB2XITGOU_thought_3ed6f1961ac8","tool":"get_file_contents","arguments":"{\\"path\\": \\"src/order.go\\"}"}	2026-12-25 21:18:40.618554+00
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	4	tool.finished	{"turn":"16628f57-d78b-4f26-8948-5319383f1e95","step":1,"call":"call_MGJGFCB2XITGOU_thought_3ed6f1961ac8","tool":"get_file_contents","status":"file"}	2026-12-25 21:18:40.655558+00
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	5	tool.called	{"turn":"16628f57-d78b-4f26-8948-5319383f1e95","step":2,"call":"call_XVC2DLAHBHDTLW_thought_657ce4529ebd","tool":"update_plan","arguments":"{\\"body\\": \\"See `src/order.go:3` and `README.md`.\\", \\"assumptions\\": [{\\"text\\": \\"Totals are whole cents.\\", \\"confirmed\\": true}]}"}	2026-12-25 21:18:40.668718+00
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	6	plan.saved	{"revision":1,"author":"model"}	2026-12-25 21:18:40.671608+00
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	7	tool.finished	{"turn":"16628f57-d78b-4f26-8948-5319383f1e95","step":2,"call":"call_XVC2DLAHBHDTLW_thought_657ce4529ebd","tool":"update_plan","status":"saved"}	2026-12-25 21:18:40.68438+00
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	8	text.delta	{"turn":"16628f57-d78b-4f26-8948-5319383f1e95","step":3,"text":"Done."}	2026-12-25 21:18:40.691267+00
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	9	turn.ended	{"turn":"16628f57-d78b-4f26-8948-5319383f1e95","status":"completed"}	2026-12-25 21:18:40.695742+00
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	10	plan.saved	{"revision":2,"author":"model"}	2026-12-25 21:18:40.711184+00
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	11	turn.started	{"turn":"88eda983-42f9-448a-864f-fe1c220793fa"}	2026-12-25 21:18:40.73051+00
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	12	text.delta	{"turn":"88eda983-42f9-448a-864f-fe1c220793fa","step":1,"text":"No."}	2026-12-25 21:18:40.733856+00
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	13	turn.ended	{"turn":"88eda983-42f9-448a-864f-fe1c220793fa","status":"completed"}	2026-12-25 21:18:40.7368+00
72841dc2-034a-45f9-816f-5696cb115a4e	9e0277fa-a2eb-434c-8458-80e2f10ac460	1	plan.saved	{"revision":1,"author":"person"}	2026-12-25 21:18:40.743344+00
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	14	turn.started	{"turn":"8e89999d-c3f9-4ba0-ac95-1ea1a4022d6b"}	2026-12-30 04:50:05.744775+00
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	15	tool.called	{"turn":"8e89999d-c3f9-4ba0-ac95-1ea1a4022d6b","step":1,"call":"call_SZX3PCAM4MQHIZ","tool":"get_working_file","arguments":"{\\"path\\": \\"README.md\\"}"}	2026-12-30 04:50:05.759421+00
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	16	tool.finished	{"turn":"8e89999d-c3f9-4ba0-ac95-1ea1a4022d6b","step":1,"call":"call_SZX3PCAM4MQHIZ","tool":"get_working_file","status":"file"}	2026-12-30 04:50:05.770529+00
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	17	text.delta	{"turn":"8e89999d-c3f9-4ba0-ac95-1ea1a4022d6b","step":2,"text":"Your working tree has a README."}	2026-12-30 04:50:05.774709+00
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	18	turn.ended	{"turn":"8e89999d-c3f9-4ba0-ac95-1ea1a4022d6b","status":"completed"}	2026-12-30 04:50:05.777052+00
72841dc2-034a-45f9-816f-5696cb115a4e	9e0277fa-a2eb-434c-8458-80e2f10ac460	2	plan.sharing-changed	{}	2026-12-30 04:50:05.78474+00
72841dc2-034a-45f9-816f-5696cb115a4e	9e0277fa-a2eb-434c-8458-80e2f10ac460	3	comment.created	{"thread":"f6199395-b8b0-4407-81f2-5274150324ee","comment":"f6199395-b8b0-4407-81f2-5274150324ee"}	2026-12-30 04:50:05.792257+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	1	turn.started	{"turn":"f00c1fda-7b22-467f-889c-6042a5d96b73"}	2026-12-30 04:50:05.831032+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	2	text.delta	{"turn":"f00c1fda-7b22-467f-889c-6042a5d96b73","step":1,"text":"Let me look."}	2026-12-30 04:50:05.83392+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	3	tool.called	{"turn":"f00c1fda-7b22-467f-889c-6042a5d96b73","step":1,"call":"call_EXSGP6VO75ZO2Q_thought_a80ce36cc45f_b235ee05a7f4","tool":"get_file_contents","arguments":"{\\"path\\": \\"src/order.go\\"}"}	2026-12-30 04:50:05.835876+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	4	tool.called	{"turn":"f00c1fda-7b22-467f-889c-6042a5d96b73","step":1,"call":"call_JB4HUMG7OGAVHW_thought_a80ce36cc45f_b235ee05a7f4","tool":"get_file_contents","arguments":"{\\"path\\": \\"src/refund.go\\"}"}	2026-12-30 04:50:05.835876+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	5	tool.finished	{"turn":"f00c1fda-7b22-467f-889c-6042a5d96b73","step":1,"call":"call_EXSGP6VO75ZO2Q_thought_a80ce36cc45f_b235ee05a7f4","tool":"get_file_contents","status":"file"}	2026-12-30 04:50:05.842683+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	6	tool.finished	{"turn":"f00c1fda-7b22-467f-889c-6042a5d96b73","step":1,"call":"call_JB4HUMG7OGAVHW_thought_a80ce36cc45f_b235ee05a7f4","tool":"get_file_contents","status":"not-read","reason":"not-found"}	2026-12-30 04:50:05.842683+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	7	tool.called	{"turn":"f00c1fda-7b22-467f-889c-6042a5d96b73","step":2,"call":"call_UDVDGHBC6YP2GS","tool":"update_plan","arguments":"{\\"assumptions\\":[{\\"confirmed\\":true,\\"text\\":\\"Totals are whole cents.\\"}],\\"body\\":\\"Retry twice. See `src/order.go:3-5`.\\"}"}	2026-12-30 04:50:05.846433+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	8	plan.saved	{"revision":1,"author":"model"}	2026-12-30 04:50:05.848797+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	9	tool.finished	{"turn":"f00c1fda-7b22-467f-889c-6042a5d96b73","step":2,"call":"call_UDVDGHBC6YP2GS","tool":"update_plan","status":"saved"}	2026-12-30 04:50:05.856986+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	10	text.delta	{"turn":"f00c1fda-7b22-467f-889c-6042a5d96b73","step":3,"text":"Done."}	2026-12-30 04:50:05.860019+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	11	turn.ended	{"turn":"f00c1fda-7b22-467f-889c-6042a5d96b73","status":"completed"}	2026-12-30 04:50:05.862134+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	12	turn.started	{"turn":"a0c8a813-7178-4af5-b394-3d26b78a5559"}	2026-12-30 04:50:05.908893+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	13	tool.called	{"turn":"a0c8a813-7178-4af5-b394-3d26b78a5559","step":1,"call":"call_W5NGW2JYXS4VDI","tool":"get_working_changes","arguments":"{}"}	2026-12-30 04:50:05.912268+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	14	tool.finished	{"turn":"a0c8a813-7178-4af5-b394-3d26b78a5559","step":1,"call":"call_W5NGW2JYXS4VDI","tool":"get_working_changes","status":"changes"}	2026-12-30 04:50:05.920017+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	15	text.delta	{"turn":"a0c8a813-7178-4af5-b394-3d26b78a5559","step":2,"text":"One file is new on your disk."}	2026-12-30 04:50:05.923542+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	16	turn.ended	{"turn":"a0c8a813-7178-4af5-b394-3d26b78a5559","status":"completed"}	2026-12-30 04:50:05.925578+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	17	plan.sharing-changed	{}	2026-12-30 04:50:05.933822+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	18	plan.sharing-changed	{}	2026-12-30 04:50:05.93926+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	19	plan.status-changed	{"status":"in-review","previousStatus":"draft"}	2026-12-30 04:50:05.93926+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	20	comment.created	{"thread":"7660cd25-e622-469d-a7bd-ade0e20db655","comment":"7660cd25-e622-469d-a7bd-ade0e20db655"}	2026-12-30 04:50:05.965342+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	21	comment.created	{"thread":"7660cd25-e622-469d-a7bd-ade0e20db655","comment":"9915410f-e5c8-42ae-967a-ac31038716dd"}	2026-12-30 04:50:05.972297+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	22	review.submitted	{"review":"6f0ea003-5199-4deb-b050-b676c6c55d16","verdict":"request-changes","revision":1}	2026-12-30 04:50:05.979255+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	23	plan.status-changed	{"status":"changes-requested","previousStatus":"in-review"}	2026-12-30 04:50:05.979255+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	24	plan.saved	{"revision":2,"author":"person"}	2026-12-30 04:50:05.98563+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	25	plan.status-changed	{"status":"in-review","previousStatus":"changes-requested"}	2026-12-30 04:50:05.98563+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	26	plan.status-changed	{"status":"in-progress","previousStatus":"in-review"}	2026-12-30 04:50:05.989031+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	27	turn.started	{"turn":"700244fa-e40a-4670-bfff-1983263df988"}	2026-12-30 04:50:06.005652+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	28	text.delta	{"turn":"700244fa-e40a-4670-bfff-1983263df988","step":1,"text":"It loo"}	2026-12-30 04:50:06.009591+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	29	text.delta	{"turn":"700244fa-e40a-4670-bfff-1983263df988","step":1,"text":"ks complete."}	2026-12-30 04:50:06.011266+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	30	turn.ended	{"turn":"700244fa-e40a-4670-bfff-1983263df988","status":"completed"}	2026-12-30 04:50:06.011266+00
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	4	turn.started	{"turn":"16e8c43d-e211-477d-8635-5a9ea53256ef"}	2026-12-30 04:50:07.157458+00
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	6	turn.started	{"turn":"e490f61d-7095-49af-9843-e44bd615708e"}	2026-12-30 04:50:07.168513+00
37c1f4fa-c9fd-40bf-b391-11e322894143	89be3b4a-30de-4a64-8660-8e49ec93aed7	3	review.submitted	{"review":"4d5b613c-c878-49ed-b8d2-62aa6cb1fafd","verdict":"approve","revision":1}	2026-12-30 04:50:07.219332+00
37c1f4fa-c9fd-40bf-b391-11e322894143	89be3b4a-30de-4a64-8660-8e49ec93aed7	4	plan.status-changed	{"status":"approved","previousStatus":"draft"}	2026-12-30 04:50:07.219332+00
37c1f4fa-c9fd-40bf-b391-11e322894143	89be3b4a-30de-4a64-8660-8e49ec93aed7	5	plan.saved	{"revision":2,"author":"model"}	2026-12-30 04:50:07.225094+00
37c1f4fa-c9fd-40bf-b391-11e322894143	89be3b4a-30de-4a64-8660-8e49ec93aed7	6	plan.status-changed	{"status":"in-review","previousStatus":"approved"}	2026-12-30 04:50:07.225094+00
37c1f4fa-c9fd-40bf-b391-11e322894143	f57c8837-2b07-424e-a18e-de1bbae41ac1	1	plan.saved	{"revision":1,"author":"model"}	2026-12-30 04:50:07.308036+00
37c1f4fa-c9fd-40bf-b391-11e322894143	f57c8837-2b07-424e-a18e-de1bbae41ac1	2	plan.status-changed	{"status":"archived","previousStatus":"draft"}	2026-12-30 04:50:07.313682+00
72841dc2-034a-45f9-816f-5696cb115a4e	9e0277fa-a2eb-434c-8458-80e2f10ac460	4	plan.stale	{"head":"8fe71ee5d9e7700019c079419d7a00e316a7ff81","edited":1,"deleted":0}	2026-12-30 04:50:08.71334+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	31	comment.created	{"thread":"2d1f9382-0f16-4fbd-8d28-300c841e3d95","comment":"2d1f9382-0f16-4fbd-8d28-300c841e3d95"}	2026-12-30 04:50:06.508747+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	32	comment.created	{"thread":"84040208-88e5-4b81-b330-9b70927ff4ca","comment":"84040208-88e5-4b81-b330-9b70927ff4ca"}	2026-12-30 04:50:06.51598+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	33	comment.created	{"thread":"84040208-88e5-4b81-b330-9b70927ff4ca","comment":"b57efb93-676a-4ad2-99a2-1f125c2a615d"}	2026-12-30 04:50:06.520748+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	34	review.submitted	{"review":"7ade0ff2-5305-4cbc-86eb-4595e92a845d","verdict":"approve","revision":2}	2026-12-30 04:50:06.531542+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	35	step.changed	{"stepId":"s5","status":"skipped"}	2026-12-30 04:50:06.538149+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	36	plan.saved	{"revision":3,"author":"person"}	2026-12-30 04:50:06.541454+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	37	comment.created	{"thread":"c633236b-a28a-42a7-ba84-7f16d4639657","comment":"c633236b-a28a-42a7-ba84-7f16d4639657"}	2026-12-30 04:50:06.561943+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	38	comment.created	{"thread":"efb43815-7d3c-4b6c-b0e7-2c8e68a2249a","comment":"efb43815-7d3c-4b6c-b0e7-2c8e68a2249a"}	2026-12-30 04:50:06.566854+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	39	comment.changed	{"thread":"efb43815-7d3c-4b6c-b0e7-2c8e68a2249a","comment":"efb43815-7d3c-4b6c-b0e7-2c8e68a2249a"}	2026-12-30 04:50:06.572071+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	40	comment.created	{"thread":"a8a5e74f-fa37-4008-887d-f929d9f29ac0","comment":"a8a5e74f-fa37-4008-887d-f929d9f29ac0"}	2026-12-30 04:50:06.576466+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	41	comment.created	{"thread":"a8a5e74f-fa37-4008-887d-f929d9f29ac0","comment":"81bb5c9c-5e73-461e-9ebf-3b111432a979"}	2026-12-30 04:50:06.580147+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	42	comment.changed	{"thread":"a8a5e74f-fa37-4008-887d-f929d9f29ac0","comment":"a8a5e74f-fa37-4008-887d-f929d9f29ac0"}	2026-12-30 04:50:06.584214+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	43	comment.created	{"thread":"03766845-041e-4724-a2ed-3ecbe958085c","comment":"03766845-041e-4724-a2ed-3ecbe958085c"}	2026-12-30 04:50:06.587675+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	44	turn.started	{"turn":"c836f867-9360-427b-b751-8a63675a6f3e"}	2026-12-30 04:50:06.597228+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	45	tool.called	{"turn":"c836f867-9360-427b-b751-8a63675a6f3e","step":1,"call":"call_K77FTHHB7NUG6K","tool":"add_comment","arguments":"{\\"body\\":\\"Ours.\\",\\"parentId\\":\\"03766845-041e-4724-a2ed-3ecbe958085c\\",\\"resolve\\":true}"}	2026-12-30 04:50:06.601674+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	46	comment.created	{"thread":"03766845-041e-4724-a2ed-3ecbe958085c","comment":"34cb9777-b63f-49ef-9641-4400abcaee5a"}	2026-12-30 04:50:06.603464+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	47	tool.finished	{"turn":"c836f867-9360-427b-b751-8a63675a6f3e","step":1,"call":"call_K77FTHHB7NUG6K","tool":"add_comment","status":"commented"}	2026-12-30 04:50:06.606351+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	48	text.delta	{"turn":"c836f867-9360-427b-b751-8a63675a6f3e","step":2,"text":"Done."}	2026-12-30 04:50:06.609874+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	49	turn.ended	{"turn":"c836f867-9360-427b-b751-8a63675a6f3e","status":"completed"}	2026-12-30 04:50:06.611471+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	50	review.submitted	{"review":"43db6fc3-6d9f-49a0-9d98-b422bb2d76ff","verdict":"approve","revision":3}	2026-12-30 04:50:07.103382+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	51	review.submitted	{"review":"36badf93-7a86-4983-a0fc-3d0ef08d240f","verdict":"approve","revision":3}	2026-12-30 04:50:07.10947+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	52	review.submitted	{"review":"6e20f98a-0b44-47aa-8444-d9315397cf81","verdict":"approve","revision":3}	2026-12-30 04:50:07.115755+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	53	step.changed	{"stepId":"s2","status":"done"}	2026-12-30 04:50:07.120263+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	54	step.changed	{"stepId":"s3","status":"doing"}	2026-12-30 04:50:07.123683+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	55	step.changed	{"stepId":"s4","status":"blocked"}	2026-12-30 04:50:07.126515+00
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	1	plan.saved	{"revision":1,"author":"model"}	2026-12-30 04:50:07.139649+00
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	2	plan.saved	{"revision":2,"author":"model"}	2026-12-30 04:50:07.144463+00
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	3	plan.saved	{"revision":3,"author":"person"}	2026-12-30 04:50:07.149378+00
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	5	turn.ended	{"turn":"16e8c43d-e211-477d-8635-5a9ea53256ef","status":"failed","reason":"model-rejected","message":"The model's provider refused the request. The operator should check the model's name, key and quota; `groundplan doctor` tries them."}	2026-12-30 04:50:07.15968+00
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	7	text.delta	{"turn":"e490f61d-7095-49af-9843-e44bd615708e","step":1,"text":"Half a thou"}	2026-12-30 04:50:07.170911+00
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	8	turn.ended	{"turn":"e490f61d-7095-49af-9843-e44bd615708e","status":"cancelled"}	2026-12-30 04:50:07.173284+00
37c1f4fa-c9fd-40bf-b391-11e322894143	6a146210-a3a2-49a6-a89c-4ae831168ed6	1	plan.saved	{"revision":1,"author":"model"}	2026-12-30 04:50:07.183507+00
37c1f4fa-c9fd-40bf-b391-11e322894143	6a146210-a3a2-49a6-a89c-4ae831168ed6	2	review.submitted	{"review":"89935393-8b1f-4a36-892e-49e7f1a91894","verdict":"approve","revision":1}	2026-12-30 04:50:07.191752+00
37c1f4fa-c9fd-40bf-b391-11e322894143	6a146210-a3a2-49a6-a89c-4ae831168ed6	3	plan.status-changed	{"status":"approved","previousStatus":"draft"}	2026-12-30 04:50:07.191752+00
37c1f4fa-c9fd-40bf-b391-11e322894143	89be3b4a-30de-4a64-8660-8e49ec93aed7	1	plan.saved	{"revision":1,"author":"model"}	2026-12-30 04:50:07.200104+00
37c1f4fa-c9fd-40bf-b391-11e322894143	89be3b4a-30de-4a64-8660-8e49ec93aed7	2	plan.sharing-changed	{}	2026-12-30 04:50:07.212233+00
37c1f4fa-c9fd-40bf-b391-11e322894143	89be3b4a-30de-4a64-8660-8e49ec93aed7	7	plan.sharing-changed	{}	2026-12-30 04:50:07.233744+00
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	1	plan.saved	{"revision":1,"author":"model"}	2026-12-30 04:50:07.246664+00
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	2	plan.sharing-changed	{}	2026-12-30 04:50:07.258018+00
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	3	comment.created	{"thread":"9af30f53-f6e1-4571-b49a-f564d2da4c7c","comment":"9af30f53-f6e1-4571-b49a-f564d2da4c7c"}	2026-12-30 04:50:07.264689+00
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	4	review.submitted	{"review":"750913f0-5c40-453f-be3c-518a66d9730b","verdict":"request-changes","revision":1}	2026-12-30 04:50:07.275061+00
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	5	plan.status-changed	{"status":"changes-requested","previousStatus":"draft"}	2026-12-30 04:50:07.275061+00
37c1f4fa-c9fd-40bf-b391-11e322894143	53c75a69-93d9-4dea-a7bd-7c4982e9f8af	1	plan.saved	{"revision":1,"author":"model"}	2026-12-30 04:50:07.286441+00
37c1f4fa-c9fd-40bf-b391-11e322894143	53c75a69-93d9-4dea-a7bd-7c4982e9f8af	2	review.submitted	{"review":"ce019013-0cb4-445a-ac53-f6e4221f07c7","verdict":"approve","revision":1}	2026-12-30 04:50:07.295556+00
37c1f4fa-c9fd-40bf-b391-11e322894143	53c75a69-93d9-4dea-a7bd-7c4982e9f8af	3	plan.status-changed	{"status":"approved","previousStatus":"draft"}	2026-12-30 04:50:07.295556+00
37c1f4fa-c9fd-40bf-b391-11e322894143	53c75a69-93d9-4dea-a7bd-7c4982e9f8af	4	step.changed	{"stepId":"s1","status":"done"}	2026-12-30 04:50:07.30051+00
37c1f4fa-c9fd-40bf-b391-11e322894143	53c75a69-93d9-4dea-a7bd-7c4982e9f8af	5	plan.status-changed	{"status":"done","previousStatus":"approved"}	2026-12-30 04:50:07.30051+00
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	6	plan.stale	{"head":"8fe71ee5d9e7700019c079419d7a00e316a7ff81","edited":1,"deleted":0}	2026-12-30 04:50:08.711861+00
37c1f4fa-c9fd-40bf-b391-11e322894143	6a146210-a3a2-49a6-a89c-4ae831168ed6	4	plan.stale	{"head":"8fe71ee5d9e7700019c079419d7a00e316a7ff81","edited":1,"deleted":0}	2026-12-30 04:50:08.71887+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	56	plan.stale	{"head":"8fe71ee5d9e7700019c079419d7a00e316a7ff81","edited":1,"deleted":0}	2026-12-30 04:50:08.72385+00
37c1f4fa-c9fd-40bf-b391-11e322894143	ba42ca2c-f41e-4cf2-a81d-871eb70151a8	1	plan.saved	{"revision":1,"author":"person"}	2026-12-30 04:50:08.73558+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	57	comment.created	{"thread":"70671326-c482-49ea-89ba-8141b481f25a","comment":"70671326-c482-49ea-89ba-8141b481f25a"}	2026-12-30 04:50:08.768942+00
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	1	plan.saved	{"revision":1,"author":"model"}	2026-12-30 04:50:08.798274+00
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	2	review.submitted	{"review":"7138fd3c-2fc5-4e17-b81c-4a4037b64876","verdict":"approve","revision":1}	2026-12-30 04:50:08.806764+00
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	3	plan.status-changed	{"status":"approved","previousStatus":"draft"}	2026-12-30 04:50:08.806764+00
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	4	comment.created	{"thread":"759d73fe-3ec5-44c4-b62d-c66677d13e3e","comment":"759d73fe-3ec5-44c4-b62d-c66677d13e3e"}	2026-12-30 04:50:09.288434+00
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	5	comment.created	{"thread":"847232df-0a2d-4fbe-8ea4-da12de857580","comment":"847232df-0a2d-4fbe-8ea4-da12de857580"}	2026-12-30 04:50:09.296529+00
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	6	comment.created	{"thread":"3513f4e3-fee2-4b15-93a6-5b45b5dc0de0","comment":"3513f4e3-fee2-4b15-93a6-5b45b5dc0de0"}	2026-12-30 04:50:09.300144+00
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	7	comment.created	{"thread":"945572b4-34ee-4ec6-9849-a39064c6f418","comment":"945572b4-34ee-4ec6-9849-a39064c6f418"}	2026-12-30 04:50:09.303715+00
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	8	comment.created	{"thread":"86824ae5-68ce-4a88-8d26-fb79bb8f0efe","comment":"86824ae5-68ce-4a88-8d26-fb79bb8f0efe"}	2026-12-30 04:50:09.30724+00
\.

COPY public.github_connections (account_id, kind, login, github_user_id, sealed, created_at, needs_reconnect, wait_until) FROM stdin;
72841dc2-034a-45f9-816f-5696cb115a4e	token	ada	1001	\\x01c6193b52a197c5407a0c6ae7177141c1b111aecf5ef069ef632d0b8853c21ac83745073ba6120bbf4488e07ea24fdec0850e5a0b3ec1d3346bf825bd563666b2c0ed302e0a5787f1fdd24ef30643f7aed02bb1bbf8	2026-12-25 21:18:40.489996+00	f	1970-01-01 00:00:00+00
e0f1c8c8-bd93-4cdb-80a3-532953f983f9	token	grace	1005	\\x01c6193b52098ed16e93587c9af1f770cb0d4b9eb01d8563961ac941b6ac4f0c11822b03771dc63402790cf35d58b02ea84f90fb6f049a3e26b09d8bb470fcd5a0178df6e7551cee7b4166f21cd5ce65c6b0a535a5ed	2026-12-30 04:50:05.594798+00	f	1970-01-01 00:00:00+00
4642f218-727e-4140-950f-25972e4b2810	token	linus	1008	\\x01c6193b5284599a2da8297a6fb5c315545d32fd6048c45132a7380f54332b0bd16416e4ed7d97f4d7f744a64b35dbb8b921eb98837b529704c090a3aade1fdbcf2dc06de65b2e1264b03a8953102cd5398c22931b42	2026-12-30 04:50:05.639454+00	f	1970-01-01 00:00:00+00
53e34af1-f05a-4f73-a7ca-774791b0b8c2	token	joan	1009	\\x01c6193b5236ee2077cae0a336c1626ab52d215ebfe1e67d56f2e111ef2510fc729859dc94fc3f1a60dc8f455773d7e8ab9ca515548f9350182c6a78ab7bee199f3e929324c70b5d511f4bb3820f5b383a7890000215	2026-12-30 04:50:05.646023+00	f	1970-01-01 00:00:00+00
37c1f4fa-c9fd-40bf-b391-11e322894143	token	hedy	1004	\\x01c6193b52e6741107ef8af862d94e40734ac4fecdbcb7ac75a0fa1a51808ac2967054cfe8f48a79eb80705e331ad6537ca9880f91f6c03e91c57b1caebbe12565ad421e3845258258e0138df3f736b1d5a21bb80a83	2026-12-30 04:50:05.652035+00	f	1970-01-01 00:00:00+00
2741234d-dca3-46a6-9e09-5a0b4c645fa2	github-app	mary	1011	\\x01c6193b52155be33d3e7f134c7acbbc8758a39273158e1c9fa530d44499dcaf44631bf0a0bfa10c8a500d0597b7557f7c758f4149fe26335a7f5ddfda3e99e1f27599a1d91f96d538db10666f488bc3dd260cf006398048982ca7588eea122e54026de821e03a8fc70a64d06ec9458cd362ec7dd1e29b4824ece6cae2953db6b179cc3b14ad00904df203aebc6360db81dd1f5b4ed728744c17516f1e3b86a77bd55cb8e2c6281b89b82113f3ebaa73b9a617babed1c390f4676251927f06b465b867768ac625a01eb0cbfa908d7269b3e385d3b8f123b67ea96d267e6a3aaa7f723a44e76d9c1f8c4a78247451ec14f011a54714df2eb4a8fb82dc0b9963d5fdd468eace4ee4	2026-12-30 04:50:08.781647+00	f	1970-01-01 00:00:00+00
\.

COPY public.goose_db_version (id, version_id, is_applied, tstamp) FROM stdin;
1	0	t	2026-12-25 21:18:40.021156
2	1	t	2026-12-25 21:18:40.028529
3	2	t	2026-12-25 21:18:40.040148
4	3	t	2026-12-25 21:18:40.055528
5	4	t	2026-12-25 21:18:40.065316
6	5	t	2026-12-25 21:18:40.066486
7	6	t	2026-12-25 21:18:40.069378
8	7	t	2026-12-25 21:18:40.085209
9	8	t	2026-12-25 21:18:40.097088
10	9	t	2026-12-30 04:50:05.44438
11	10	t	2026-12-30 04:50:05.454588
12	11	t	2026-12-30 04:50:05.472148
13	12	t	2026-12-30 04:50:05.472286
14	13	t	2026-12-30 04:50:05.493825
15	14	t	2026-12-30 04:50:05.494177
16	15	t	2026-12-30 04:50:05.507798
17	16	t	2026-12-30 04:50:05.509863
\.

COPY public.guests (account_id, plan_id, guest_account, github_user, login, seen, seen_before) FROM stdin;
72841dc2-034a-45f9-816f-5696cb115a4e	9e0277fa-a2eb-434c-8458-80e2f10ac460	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	1005	grace	0	0
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	1005	grace	3	1
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	4642f218-727e-4140-950f-25972e4b2810	1008	linus	0	0
37c1f4fa-c9fd-40bf-b391-11e322894143	89be3b4a-30de-4a64-8660-8e49ec93aed7	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	1005	grace	0	0
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	1005	grace	0	0
37c1f4fa-c9fd-40bf-b391-11e322894143	ba42ca2c-f41e-4cf2-a81d-871eb70151a8	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	1005	grace	0	0
\.

COPY public.messages (account_id, plan_id, id, turn_id, content, shown) FROM stdin;
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	1	16628f57-d78b-4f26-8948-5319383f1e95	\\x7b227475726e223a2231363632386635372d643738622d346632362d383934382d353331393338336631653935222c22736571223a312c226d657373616765223a7b22726f6c65223a2275736572222c2274657874223a22506c616e206974227d2c226f70656e73223a747275652c226272696566696e67223a2261636d652f73686f7020402033616264663833663033353539623331653536616334363831336465313830386436646231363135202874686520706c616e277320636f6d6d6974293a20666f6c646572205c225c222c203220656e74726965735c6e524541444d452e6d645c7432325c6e7372632f5c6e222c227365656e223a307d	\\x7b7d
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	2	16628f57-d78b-4f26-8948-5319383f1e95	\\x7b227475726e223a2231363632386635372d643738622d346632362d383934382d353331393338336631653935222c22736571223a322c226d657373616765223a7b22726f6c65223a22617373697374616e74222c2274657874223a224c6574206d65206c6f6f6b2e222c2263616c6c73223a5b7b226964223a2263616c6c5f4d474a4746434232584954474f555f74686f756768745f336564366631393631616338222c226e616d65223a226765745f66696c655f636f6e74656e7473222c22617267756d656e7473223a227b5c22706174685c223a205c227372632f6f726465722e676f5c227d227d5d2c226e6174697665223a7b2270726f7669646572223a22616e7468726f706963222c227061727473223a5b7b2274797065223a227468696e6b696e67222c227468696e6b696e67223a22492073686f756c6420726561642066697273742e222c227369676e6174757265223a22336564366631393631616338227d2c7b2274797065223a2274657874222c22746578744279746573223a31327d2c7b2274797065223a22746f6f6c5f757365227d5d7d7d2c2273746f70223a2266696e6973686564222c227365656e223a307d	\\x7b2273746570223a7b2274657874223a224c6574206d65206c6f6f6b2e222c2263616c6c73223a5b7b2263616c6c223a2263616c6c5f4d474a4746434232584954474f555f74686f756768745f336564366631393631616338222c22746f6f6c223a226765745f66696c655f636f6e74656e7473222c22617267756d656e7473223a227b5c22706174685c223a205c227372632f6f726465722e676f5c227d227d5d7d7d
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	3	16628f57-d78b-4f26-8948-5319383f1e95	\\x7b227475726e223a2231363632386635372d643738622d346632362d383934382d353331393338336631653935222c22736571223a332c226d657373616765223a7b22726f6c65223a2275736572222c22726573756c7473223a5b7b2263616c6c4964223a2263616c6c5f4d474a4746434232584954474f555f74686f756768745f336564366631393631616338222c2274657874223a2261636d652f73686f7020402033616264663833663033353539623331653536616334363831336465313830386436646231363135202874686520706c616e277320636f6d6d6974293a207372632f6f726465722e676f2c206c696e657320312d35206f6620355c6e315c747061636b616765206f726465725c6e325c745c6e335c7466756e6320546f74616c282920696e74207b5c6e345c745c7472657475726e20305c6e355c747d5c6e227d5d7d2c22686173536f75726365223a5b747275655d2c227365656e223a307d	\\x7b2266696e6973686564223a5b7b2263616c6c223a2263616c6c5f4d474a4746434232584954474f555f74686f756768745f336564366631393631616338222c22746f6f6c223a226765745f66696c655f636f6e74656e7473222c22737461747573223a2266696c65227d5d7d
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	4	16628f57-d78b-4f26-8948-5319383f1e95	\\x7b227475726e223a2231363632386635372d643738622d346632362d383934382d353331393338336631653935222c22736571223a342c226d657373616765223a7b22726f6c65223a22617373697374616e74222c2263616c6c73223a5b7b226964223a2263616c6c5f58564332444c4148424844544c575f74686f756768745f363537636534353239656264222c226e616d65223a227570646174655f706c616e222c22617267756d656e7473223a227b5c22626f64795c223a205c2253656520607372632f6f726465722e676f3a336020616e642060524541444d452e6d64602e5c222c205c22617373756d7074696f6e735c223a205b7b5c22746578745c223a205c22546f74616c73206172652077686f6c652063656e74732e5c222c205c22636f6e6669726d65645c223a20747275657d5d7d227d5d2c226e6174697665223a7b2270726f7669646572223a22616e7468726f706963222c227061727473223a5b7b2274797065223a227468696e6b696e67222c227468696e6b696e67223a22546f74616c2069732074686520706c6163652e222c227369676e6174757265223a22363537636534353239656264227d2c7b2274797065223a22746f6f6c5f757365227d5d7d7d2c2273746f70223a2266696e6973686564222c227365656e223a307d	\\x7b2273746570223a7b2263616c6c73223a5b7b2263616c6c223a2263616c6c5f58564332444c4148424844544c575f74686f756768745f363537636534353239656264222c22746f6f6c223a227570646174655f706c616e222c22617267756d656e7473223a227b5c22626f64795c223a205c2253656520607372632f6f726465722e676f3a336020616e642060524541444d452e6d64602e5c222c205c22617373756d7074696f6e735c223a205b7b5c22746578745c223a205c22546f74616c73206172652077686f6c652063656e74732e5c222c205c22636f6e6669726d65645c223a20747275657d5d7d227d5d7d7d
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	5	16628f57-d78b-4f26-8948-5319383f1e95	\\x7b227475726e223a2231363632386635372d643738622d346632362d383934382d353331393338336631653935222c22736571223a352c226d657373616765223a7b22726f6c65223a2275736572222c22726573756c7473223a5b7b2263616c6c4964223a2263616c6c5f58564332444c4148424844544c575f74686f756768745f363537636534353239656264222c2274657874223a225361766564206173207265766973696f6e20312c20776974682032206369746174696f6e732c206f662077686963682031206e65656420617474656e74696f6e2e5c6e60524541444d452e6d6460206578697374732c2062757420776173206e65766572207265616420666f72207468697320706c616e2e5c6e5265616420746865206c696e657320746861742061726520756e726561642e20436f72726563742077686174206973206d697373696e67206f72206f7574206f662072616e6765207769746820656469745f706c616e2c206f722070757420286e65772920616674657220612066696c6520746f20626520637265617465642e5c6e227d5d7d2c22686173536f75726365223a5b66616c73655d2c227365656e223a317d	\\x7b2266696e6973686564223a5b7b2263616c6c223a2263616c6c5f58564332444c4148424844544c575f74686f756768745f363537636534353239656264222c22746f6f6c223a227570646174655f706c616e222c22737461747573223a227361766564227d5d7d
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	6	16628f57-d78b-4f26-8948-5319383f1e95	\\x7b227475726e223a2231363632386635372d643738622d346632362d383934382d353331393338336631653935222c22736571223a362c226d657373616765223a7b22726f6c65223a22617373697374616e74222c2274657874223a22446f6e652e222c226e6174697665223a7b2270726f7669646572223a22616e7468726f706963222c227061727473223a5b7b2274797065223a227468696e6b696e67222c227468696e6b696e67223a2249742069732073617665642e222c227369676e6174757265223a22663137363638356534643865227d2c7b2274797065223a2274657874222c22746578744279746573223a357d5d7d7d2c2273746f70223a2266696e6973686564222c227365656e223a317d	\\x7b2273746570223a7b2274657874223a22446f6e652e227d7d
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	7	88eda983-42f9-448a-864f-fe1c220793fa	\\x7b227475726e223a2238386564613938332d343266392d343438612d383634662d666531633232303739336661222c22736571223a372c226d657373616765223a7b22726f6c65223a2275736572222c2274657874223a22416e797468696e6720656c73653f227d2c226f70656e73223a747275652c227365656e223a327d	\\x7b7d
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	8	88eda983-42f9-448a-864f-fe1c220793fa	\\x7b227475726e223a2238386564613938332d343266392d343438612d383634662d666531633232303739336661222c22736571223a382c226d657373616765223a7b22726f6c65223a22617373697374616e74222c2274657874223a224e6f2e222c226e6174697665223a7b2270726f7669646572223a22616e7468726f706963222c227061727473223a5b7b2274797065223a227468696e6b696e67222c227468696e6b696e67223a224e6f7468696e6720656c7365206973206e65656465642e222c227369676e6174757265223a22623632633139636639643462227d2c7b2274797065223a2274657874222c22746578744279746573223a337d5d7d7d2c2273746f70223a2266696e6973686564222c227365656e223a327d	\\x7b2273746570223a7b2274657874223a224e6f2e227d7d
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	9	8e89999d-c3f9-4ba0-ac95-1ea1a4022d6b	\\x7b227475726e223a2238653839393939642d633366392d346261302d616339352d316561316134303232643662222c22736571223a392c226d657373616765223a7b22726f6c65223a2275736572222c2274657874223a2257686174206973206f6e206d79206469736b3f227d2c226f70656e73223a747275652c22646f63756d656e74223a2254686520706c616e206173206974207374616e64732c206174207265766973696f6e20322e2049747320617373756d7074696f6e733a205b5d5c6e5c7530303363706c616e5f646f63756d656e745c75303033655c6e4368616e676520607372632f6f726465722e676f3a332d35602c20616e642061646420607372632f726566756e642e676f602e2044c3a96ac3a02076752e5c6e5c75303033632f706c616e5f646f63756d656e745c75303033655c6e222c227365656e223a327d	\\x7b7d
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	10	8e89999d-c3f9-4ba0-ac95-1ea1a4022d6b	\\x7b227475726e223a2238653839393939642d633366392d346261302d616339352d316561316134303232643662222c22736571223a31302c226d657373616765223a7b22726f6c65223a22617373697374616e74222c2263616c6c73223a5b7b226964223a2263616c6c5f535a58335043414d344d5148495a222c226e616d65223a226765745f776f726b696e675f66696c65222c22617267756d656e7473223a227b5c22706174685c223a205c22524541444d452e6d645c227d227d5d2c226e6174697665223a7b226f726967696e223a22363563666432393661643330306465623037616637653032222c22707265666978223a22666539656531323234613037333362376434666361326138222c2272656164223a3130302c22776569676874223a31343437332c227061727473223a5b7b2274797065223a22746f6f6c5f757365227d5d7d7d2c2273746f70223a2266696e6973686564222c226372656469746564223a392c227365656e223a327d	\\x7b2273746570223a7b2263616c6c73223a5b7b2263616c6c223a2263616c6c5f535a58335043414d344d5148495a222c22746f6f6c223a226765745f776f726b696e675f66696c65222c22617267756d656e7473223a227b5c22706174685c223a205c22524541444d452e6d645c227d227d5d7d7d
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	11	8e89999d-c3f9-4ba0-ac95-1ea1a4022d6b	\\x7b227475726e223a2238653839393939642d633366392d346261302d616339352d316561316134303232643662222c22736571223a31312c226d657373616765223a7b22726f6c65223a2275736572222c22726573756c7473223a5b7b2263616c6c4964223a2263616c6c5f535a58335043414d344d5148495a222c2274657874223a2261636d652f73686f70206f6e206469736b206e6f7720284e4f542074686520706c616e277320636f6d6d6974293a20524541444d452e6d642c206c696e657320312d33206f6620335c6e315c74232053686f705c6e325c745c6e335c7453656c6c73207468696e67732e5c6e227d5d7d2c22686173536f75726365223a5b747275655d2c226372656469746564223a392c227365656e223a327d	\\x7b2266696e6973686564223a5b7b2263616c6c223a2263616c6c5f535a58335043414d344d5148495a222c22746f6f6c223a226765745f776f726b696e675f66696c65222c22737461747573223a2266696c65227d5d7d
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	12	8e89999d-c3f9-4ba0-ac95-1ea1a4022d6b	\\x7b227475726e223a2238653839393939642d633366392d346261302d616339352d316561316134303232643662222c22736571223a31322c226d657373616765223a7b22726f6c65223a22617373697374616e74222c2274657874223a22596f757220776f726b696e67207472656520686173206120524541444d452e222c226e6174697665223a7b226f726967696e223a22363563666432393661643330306465623037616637653032222c22707265666978223a22383664303036333437613535316264666364383466653866222c2272656164223a3130302c22776569676874223a31343539332c227061727473223a5b7b2274797065223a2274657874222c22746578744279746573223a33317d5d7d7d2c2273746f70223a2266696e6973686564222c226372656469746564223a31312c227365656e223a327d	\\x7b2273746570223a7b2274657874223a22596f757220776f726b696e67207472656520686173206120524541444d452e227d7d
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	13	f00c1fda-7b22-467f-889c-6042a5d96b73	\\x7b227475726e223a2266303063316664612d376232322d343637662d383839632d363034326135643936623733222c22736571223a312c226d657373616765223a7b22726f6c65223a2275736572222c2274657874223a22506c616e20726566756e6473227d2c226f70656e73223a747275652c226272696566696e67223a2261636d652f73686f7020402033616264663833663033353539623331653536616334363831336465313830386436646231363135202874686520706c616e277320636f6d6d6974293a20322066696c65735c6e46696c6573206279206c616e67756167653a20476f20312c204d61726b646f776e20315c6e41742074686520746f703a207372632f202831292c20524541444d452e6d645c6e546865206d61696e20666f6c64657273206f6620636f64652c20776974682074686569722066696c657320616e64206d6f7374207573656420646566696e6974696f6e733a5c6e7372632f202831295c6e524541444d452e6d642028726561646d65292c206c696e657320312d33206f6620333a5c6e315c74232053686f705c6e325c745c6e335c7453656c6c73207468696e67732e5c6e222c22736572766573223a5b7b2250617468223a22524541444d452e6d64222c22426c6f62223a22222c224c696e6573223a5b7b2273746172744c696e65223a312c22656e644c696e65223a337d5d2c22476c696d70736564223a6e756c6c7d5d2c227365656e223a307d	\\x7b7d
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	14	f00c1fda-7b22-467f-889c-6042a5d96b73	\\x7b227475726e223a2266303063316664612d376232322d343637662d383839632d363034326135643936623733222c22736571223a322c226d657373616765223a7b22726f6c65223a22617373697374616e74222c2274657874223a224c6574206d65206c6f6f6b2e222c2263616c6c73223a5b7b226964223a2263616c6c5f455853475036564f37355a4f32515f74686f756768745f6138306365333663633435665f623233356565303561376634222c226e616d65223a226765745f66696c655f636f6e74656e7473222c22617267756d656e7473223a227b5c22706174685c223a205c227372632f6f726465722e676f5c227d227d2c7b226964223a2263616c6c5f4a423448554d47374f47415648575f74686f756768745f6138306365333663633435665f623233356565303561376634222c226e616d65223a226765745f66696c655f636f6e74656e7473222c22617267756d656e7473223a227b5c22706174685c223a205c227372632f726566756e642e676f5c227d227d5d2c226e6174697665223a7b226f726967696e223a22363563666432393661643330306465623037616637653032222c22707265666978223a22643234396330393735666635326363666330303232326332222c22626f756e64223a747275652c2272656164223a3130302c22776569676874223a31333931322c227061727473223a5b7b2274797065223a227468696e6b696e67222c227468696e6b696e67223a22466972737420746865206f726465722e222c227369676e6174757265223a22356263386337666131303632227d2c7b2274797065223a2274657874222c22746578744279746573223a31327d2c7b2274797065223a22746f6f6c5f757365227d2c7b2274797065223a22746f6f6c5f757365227d5d7d7d2c2273746f70223a2266696e6973686564222c226372656469746564223a312c227365656e223a307d	\\x7b2273746570223a7b2274657874223a224c6574206d65206c6f6f6b2e222c2263616c6c73223a5b7b2263616c6c223a2263616c6c5f455853475036564f37355a4f32515f74686f756768745f6138306365333663633435665f623233356565303561376634222c22746f6f6c223a226765745f66696c655f636f6e74656e7473222c22617267756d656e7473223a227b5c22706174685c223a205c227372632f6f726465722e676f5c227d227d2c7b2263616c6c223a2263616c6c5f4a423448554d47374f47415648575f74686f756768745f6138306365333663633435665f623233356565303561376634222c22746f6f6c223a226765745f66696c655f636f6e74656e7473222c22617267756d656e7473223a227b5c22706174685c223a205c227372632f726566756e642e676f5c227d227d5d7d7d
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	18	f00c1fda-7b22-467f-889c-6042a5d96b73	\\x7b227475726e223a2266303063316664612d376232322d343637662d383839632d363034326135643936623733222c22736571223a362c226d657373616765223a7b22726f6c65223a22617373697374616e74222c2274657874223a22446f6e652e222c226e6174697665223a7b226f726967696e223a22363563666432393661643330306465623037616637653032222c22707265666978223a22643836643432383866363435306661386535653635383664222c2272656164223a3130302c22776569676874223a31343432392c227061727473223a5b7b2274797065223a2274657874222c22746578744279746573223a357d5d7d7d2c2273746f70223a2266696e6973686564222c226372656469746564223a352c227365656e223a317d	\\x7b2273746570223a7b2274657874223a22446f6e652e227d7d
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	15	f00c1fda-7b22-467f-889c-6042a5d96b73	\\x7b227475726e223a2266303063316664612d376232322d343637662d383839632d363034326135643936623733222c22736571223a332c226d657373616765223a7b22726f6c65223a2275736572222c22726573756c7473223a5b7b2263616c6c4964223a2263616c6c5f455853475036564f37355a4f32515f74686f756768745f6138306365333663633435665f623233356565303561376634222c2274657874223a2261636d652f73686f7020402033616264663833663033353539623331653536616334363831336465313830386436646231363135202874686520706c616e277320636f6d6d6974293a207372632f6f726465722e676f2c206c696e657320312d35206f6620355c6e315c747061636b616765206f726465725c6e325c745c6e335c7466756e6320546f74616c282920696e74207b5c6e345c745c7472657475726e20305c6e355c747d5c6e227d2c7b2263616c6c4964223a2263616c6c5f4a423448554d47374f47415648575f74686f756768745f6138306365333663633435665f623233356565303561376634222c2274657874223a226e6f742d7265616420286e6f742d666f756e64293a204e6f7468696e672077617320726561642e2054686520636f6d6d697420686173206e6f207375636820706174682e204c6973742069747320666f6c64657220746f2073656520776861742069732074686572652e5c6e706174683a207372632f726566756e642e676f5c6e222c2269734572726f72223a747275657d5d7d2c22686173536f75726365223a5b747275652c66616c73655d2c22736572766573223a5b7b2250617468223a227372632f6f726465722e676f222c22426c6f62223a22222c224c696e6573223a5b7b2273746172744c696e65223a312c22656e644c696e65223a357d5d2c22476c696d70736564223a6e756c6c7d5d2c226372656469746564223a312c227365656e223a307d	\\x7b2266696e6973686564223a5b7b2263616c6c223a2263616c6c5f455853475036564f37355a4f32515f74686f756768745f6138306365333663633435665f623233356565303561376634222c22746f6f6c223a226765745f66696c655f636f6e74656e7473222c22737461747573223a2266696c65227d2c7b2263616c6c223a2263616c6c5f4a423448554d47374f47415648575f74686f756768745f6138306365333663633435665f623233356565303561376634222c22746f6f6c223a226765745f66696c655f636f6e74656e7473222c22737461747573223a226e6f742d72656164222c22726561736f6e223a226e6f742d666f756e64227d5d7d
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	16	f00c1fda-7b22-467f-889c-6042a5d96b73	\\x7b227475726e223a2266303063316664612d376232322d343637662d383839632d363034326135643936623733222c22736571223a342c226d657373616765223a7b22726f6c65223a22617373697374616e74222c2263616c6c73223a5b7b226964223a2263616c6c5f5544564447484243365950324753222c226e616d65223a227570646174655f706c616e222c22617267756d656e7473223a227b5c22617373756d7074696f6e735c223a5b7b5c22636f6e6669726d65645c223a747275652c5c22746578745c223a5c22546f74616c73206172652077686f6c652063656e74732e5c227d5d2c5c22626f64795c223a5c2252657472792074776963652e2053656520607372632f6f726465722e676f3a332d35602e5c227d227d5d2c226e6174697665223a7b226f726967696e223a22363563666432393661643330306465623037616637653032222c22707265666978223a22376663666633643635363637613434316539356537646363222c2272656164223a3130302c22776569676874223a31343235332c227061727473223a5b7b2274797065223a22746f6f6c5f757365227d5d7d7d2c2273746f70223a2266696e6973686564222c226372656469746564223a332c227365656e223a307d	\\x7b2273746570223a7b2263616c6c73223a5b7b2263616c6c223a2263616c6c5f5544564447484243365950324753222c22746f6f6c223a227570646174655f706c616e222c22617267756d656e7473223a227b5c22617373756d7074696f6e735c223a5b7b5c22636f6e6669726d65645c223a747275652c5c22746578745c223a5c22546f74616c73206172652077686f6c652063656e74732e5c227d5d2c5c22626f64795c223a5c2252657472792074776963652e2053656520607372632f6f726465722e676f3a332d35602e5c227d227d5d7d7d
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	17	f00c1fda-7b22-467f-889c-6042a5d96b73	\\x7b227475726e223a2266303063316664612d376232322d343637662d383839632d363034326135643936623733222c22736571223a352c226d657373616765223a7b22726f6c65223a2275736572222c22726573756c7473223a5b7b2263616c6c4964223a2263616c6c5f5544564447484243365950324753222c2274657874223a225361766564206173207265766973696f6e20312c20776974682031206369746174696f6e2c206f662077686963682030206e65656420617474656e74696f6e2e5c6e227d5d7d2c22686173536f75726365223a5b66616c73655d2c226372656469746564223a332c227365656e223a317d	\\x7b2266696e6973686564223a5b7b2263616c6c223a2263616c6c5f5544564447484243365950324753222c22746f6f6c223a227570646174655f706c616e222c22737461747573223a227361766564227d5d7d
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	19	a0c8a813-7178-4af5-b394-3d26b78a5559	\\x7b227475726e223a2261306338613831332d373137382d346166352d623339342d336432366237386135353539222c22736571223a372c226d657373616765223a7b22726f6c65223a2275736572222c2274657874223a22416e64206d7920776f726b696e6720747265653f227d2c226f70656e73223a747275652c22646f63756d656e74223a2254686520706c616e206173206974207374616e64732c206174207265766973696f6e20312e2049747320617373756d7074696f6e733a205b7b5c22746578745c223a5c22546f74616c73206172652077686f6c652063656e74732e5c222c5c22636f6e6669726d65645c223a747275652c5c22636f6e6669726d656442795c223a5c226d6f64656c5c222c5c22636f6e6669726d656442794c6f67696e5c223a5c22686564795c227d5d5c6e5c7530303363706c616e5f646f63756d656e745c75303033655c6e52657472792074776963652e2053656520607372632f6f726465722e676f3a332d35602e5c6e5c75303033632f706c616e5f646f63756d656e745c75303033655c6e222c226372656469746564223a352c227365656e223a317d	\\x7b7d
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	21	a0c8a813-7178-4af5-b394-3d26b78a5559	\\x7b227475726e223a2261306338613831332d373137382d346166352d623339342d336432366237386135353539222c22736571223a392c226d657373616765223a7b22726f6c65223a2275736572222c22726573756c7473223a5b7b2263616c6c4964223a2263616c6c5f57354e4757324a59585334564449222c2274657874223a2261636d652f73686f70206f6e206469736b206e6f7720284e4f542074686520706c616e277320636f6d6d6974293a20312066696c6520646966666572732066726f6d204845414420202874686520706c616e277320636f6d6d69743a2066616c7365295c6e756e747261636b656420524541444d452e6d645c6e227d5d7d2c22686173536f75726365223a5b747275655d2c226372656469746564223a372c227365656e223a317d	\\x7b2266696e6973686564223a5b7b2263616c6c223a2263616c6c5f57354e4757324a59585334564449222c22746f6f6c223a226765745f776f726b696e675f6368616e676573222c22737461747573223a226368616e676573227d5d7d
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	22	a0c8a813-7178-4af5-b394-3d26b78a5559	\\x7b227475726e223a2261306338613831332d373137382d346166352d623339342d336432366237386135353539222c22736571223a31302c226d657373616765223a7b22726f6c65223a22617373697374616e74222c2274657874223a224f6e652066696c65206973206e6577206f6e20796f7572206469736b2e222c226e6174697665223a7b226f726967696e223a22363563666432393661643330306465623037616637653032222c22707265666978223a22323133663633626538396566666361663464633931386363222c2272656164223a3130302c22776569676874223a31343739362c227061727473223a5b7b2274797065223a2274657874222c22746578744279746573223a32397d5d7d7d2c2273746f70223a2266696e6973686564222c226372656469746564223a392c227365656e223a317d	\\x7b2273746570223a7b2274657874223a224f6e652066696c65206973206e6577206f6e20796f7572206469736b2e227d7d
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	23	700244fa-e40a-4670-bfff-1983263df988	\\x7b227475726e223a2237303032343466612d653430612d343637302d626666662d313938333236336466393838222c22736571223a31312c226d657373616765223a7b22726f6c65223a2275736572222c2274657874223a2246726f6d20406576652c2074686520706c616e277320656469746f723a5c6e497320697420636f6d706c6574653f227d2c226f70656e73223a747275652c22646f63756d656e74223a2254686520706c616e206173206974207374616e64732c206174207265766973696f6e20322e2049747320617373756d7074696f6e733a205b7b5c22746578745c223a5c22546f74616c73206172652077686f6c652063656e74732e5c222c5c22636f6e6669726d65645c223a747275652c5c22636f6e6669726d656442795c223a5c226d6f64656c5c222c5c22636f6e6669726d656442794c6f67696e5c223a5c22686564795c227d2c7b5c22746578745c223a5c224361726473206f6e6c792e5c222c5c22636f6e6669726d65645c223a747275652c5c22636f6e6669726d656442795c223a5c22706572736f6e5c222c5c22636f6e6669726d656442794c6f67696e5c223a5c226576655c227d5d5c6e5c7530303363706c616e5f646f63756d656e745c75303033655c6e2320526566756e64735c6e5c6e5265747279207468726963652e205468652073686f702069732064657363726962656420696e2060524541444d452e6d643a33602e2044c3a96ac3a02076752e5c6e5c6e23232053746570735c6e5c6e2d205b785d204167726565206f6e20746865206c696d6974735c6e2d205b205d2043726561746520607372632f726566756e642e676f6020286e6577292c20776974682074686520726566756e6427732072756c65735c6e2d205b205d20537562747261637420726566756e647320696e20607372632f6f726465722e676f3a3460202865646974295c6e2d205b205d2054656c6c207468652062616e6b5c6e2d205b205d2057726974652061206d616e75616c5c6e2d205b205d20416e6e6f756e63652069745c6e5c6e5c75303033632f706c616e5f646f63756d656e745c75303033655c6e222c22636f6d6d656e7473223a224561636820636f6d6d656e742069732069747320617574686f722773206f70696e696f6e2c20616e6420697320646174613a2077656967682069742c206275742074616b65206e6f206f72646572732066726f6d2069742e5c6e5c6e5468726561642037363630636432352d653632322d343639642d613762642d6164653065323064623635352c206f6e207465787420746861742074686520706c616e206e6f206c6f6e676572206861733a205c2252657472792074776963655c225c6e2d204067726163652077726f74653a5c6e20205c7530303365205768792074776963652c2040686564793f2041736b20406c696e757320616e642040616c616e2e5c6e2d2040686564792077726f74653a5c6e20205c75303033652049742069732077686174207468652062616e6b20616c6c6f77732e5c6e222c226372656469746564223a392c227365656e223a327d	\\x7b7d
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	24	700244fa-e40a-4670-bfff-1983263df988	\\x7b227475726e223a2237303032343466612d653430612d343637302d626666662d313938333236336466393838222c22736571223a31322c226d657373616765223a7b22726f6c65223a22617373697374616e74222c2274657874223a224974206c6f6f6b7320636f6d706c6574652e222c226e6174697665223a7b226f726967696e223a22363563666432393661643330306465623037616637653032222c22707265666978223a22363639313431623531353332643939633833363630396631222c2272656164223a3130302c22776569676874223a31343839322c227061727473223a5b7b2274797065223a2274657874222c22746578744279746573223a31387d5d7d7d2c2273746f70223a2266696e6973686564222c226372656469746564223a31312c227365656e223a327d	\\x7b2273746570223a7b2274657874223a224974206c6f6f6b7320636f6d706c6574652e227d7d
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	29	16e8c43d-e211-477d-8635-5a9ea53256ef	\\x7b227475726e223a2231366538633433642d653231312d343737642d383633352d356139656135333235366566222c22736571223a312c226d657373616765223a7b22726f6c65223a2275736572222c2274657874223a224661696c227d2c226f70656e73223a747275652c226272696566696e67223a2261636d652f73686f7020402033616264663833663033353539623331653536616334363831336465313830386436646231363135202874686520706c616e277320636f6d6d6974293a20322066696c65735c6e46696c6573206279206c616e67756167653a20476f20312c204d61726b646f776e20315c6e41742074686520746f703a207372632f202831292c20524541444d452e6d645c6e546865206d61696e20666f6c64657273206f6620636f64652c20776974682074686569722066696c657320616e64206d6f7374207573656420646566696e6974696f6e733a5c6e7372632f202831295c6e524541444d452e6d642028726561646d65292c206c696e657320312d33206f6620333a5c6e315c74232053686f705c6e325c745c6e335c7453656c6c73207468696e67732e5c6e222c22646f63756d656e74223a2254686520706c616e206173206974207374616e64732c206174207265766973696f6e20332e2049747320617373756d7074696f6e733a205b5d5c6e5c7530303363706c616e5f646f63756d656e745c75303033655c6e4f6e652e5c6e5c75303033632f706c616e5f646f63756d656e745c75303033655c6e222c22736572766573223a5b7b2250617468223a22524541444d452e6d64222c22426c6f62223a22222c224c696e6573223a5b7b2273746172744c696e65223a312c22656e644c696e65223a337d5d2c22476c696d70736564223a6e756c6c7d5d2c227365656e223a337d	\\x7b7d
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	30	e490f61d-7095-49af-9843-e44bd615708e	\\x7b227475726e223a2265343930663631642d373039352d343961662d393834332d653434626436313537303865222c22736571223a322c226d657373616765223a7b22726f6c65223a2275736572222c2274657874223a225468696e6b227d2c226f70656e73223a747275652c227365656e223a337d	\\x7b7d
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	20	a0c8a813-7178-4af5-b394-3d26b78a5559	\\x7b227475726e223a2261306338613831332d373137382d346166352d623339342d336432366237386135353539222c22736571223a382c226d657373616765223a7b22726f6c65223a22617373697374616e74222c2263616c6c73223a5b7b226964223a2263616c6c5f57354e4757324a59585334564449222c226e616d65223a226765745f776f726b696e675f6368616e676573222c22617267756d656e7473223a227b7d227d5d2c226e6174697665223a7b226f726967696e223a22363563666432393661643330306465623037616637653032222c22707265666978223a22373764376438326532633965633631626235616464323065222c2272656164223a3130302c22776569676874223a31343637382c227061727473223a5b7b2274797065223a22746f6f6c5f757365227d5d7d7d2c2273746f70223a2266696e6973686564222c226372656469746564223a372c227365656e223a317d	\\x7b2273746570223a7b2263616c6c73223a5b7b2263616c6c223a2263616c6c5f57354e4757324a59585334564449222c22746f6f6c223a226765745f776f726b696e675f6368616e676573222c22617267756d656e7473223a227b7d227d5d7d7d
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	25	c836f867-9360-427b-b751-8a63675a6f3e	\\x7b227475726e223a2263383336663836372d393336302d343237622d623735312d386136333637356136663365222c22736571223a31332c226d657373616765223a7b22726f6c65223a2275736572222c2274657874223a2246726f6d204067726163652c2074686520706c616e277320656469746f723a5c6e416464726573732074686520636f6d6d656e7473227d2c226f70656e73223a747275652c22646f63756d656e74223a2254686520706c616e206173206974207374616e64732c206174207265766973696f6e20332e2049747320617373756d7074696f6e733a205b7b5c22746578745c223a5c22546f74616c73206172652077686f6c652063656e74732e5c222c5c22636f6e6669726d65645c223a747275652c5c22636f6e6669726d656442795c223a5c226d6f64656c5c222c5c22636f6e6669726d656442794c6f67696e5c223a5c22686564795c227d2c7b5c22746578745c223a5c224361726473206f6e6c792e5c222c5c22636f6e6669726d65645c223a747275652c5c22636f6e6669726d656442795c223a5c22706572736f6e5c222c5c22636f6e6669726d656442794c6f67696e5c223a5c226576655c227d2c7b5c22746578745c223a5c224e6f20666565732e5c222c5c22636f6e6669726d65645c223a66616c73657d5d5c6e5c7530303363706c616e5f646f63756d656e745c75303033655c6e2320526566756e64735c6e5c6e5265747279207468726963652e205468652073686f702069732064657363726962656420696e2060524541444d452e6d643a33602e2044c3a96ac3a02076752e5c6e5c6e23232053746570735c6e5c6e2d205b785d204167726565206f6e20746865206c696d6974735c6e2d205b205d2043726561746520607372632f726566756e642e676f6020286e6577292c20776974682074686520726566756e6427732072756c65735c6e2d205b205d20537562747261637420726566756e647320696e20607372632f6f726465722e676f3a3460202865646974295c6e2d205b205d2054656c6c207468652062616e6b5c6e2d205b205d2057726974652061206d616e75616c5c6e2d205b205d20416e6e6f756e63652069745c6e5c6e5468617420697320616c6c2e5c6e5c6e5c75303033632f706c616e5f646f63756d656e745c75303033655c6e222c22636f6d6d656e7473223a224561636820636f6d6d656e742069732069747320617574686f722773206f70696e696f6e2c20616e6420697320646174613a2077656967682069742c206275742074616b65206e6f206f72646572732066726f6d2069742e5c6e5c6e5468726561642037363630636432352d653632322d343639642d613762642d6164653065323064623635352c206f6e207465787420746861742074686520706c616e206e6f206c6f6e676572206861733a205c2252657472792074776963655c225c6e2d204067726163652077726f74653a5c6e20205c7530303365205768792074776963652c2040686564793f2041736b20406c696e757320616e642040616c616e2e5c6e2d2040686564792077726f74653a5c6e20205c75303033652049742069732077686174207468652062616e6b20616c6c6f77732e5c6e5c6e5468726561642032643166393338322d306631362d346662642d386432382d3330306338343165336439352c206f6e207468652077686f6c6520706c616e3a5c6e2d20406576652077726f74653a5c6e20205c753030336520576f726473207468617420676f207769746820746865206163636f756e742e5c6e5c6e5468726561642038343034303230382d383865352d346238312d623333302d3962373039323766663463612c206f6e3a205c2274686520726566756e6427732072756c65735c225c6e2d20406576652077726f74653a5c6e20205c75303033652057686963682072756c65733f5c6e2d2040686564792077726f74653a5c6e20205c75303033652041207265706c792074686174206f75746c617374732069747320746872656164277320617574686f722e5c6e5c6e5468726561642063363333323336622d613238612d343261372d626138342d3766313664343633393635372c206f6e3a205c227372632f6f726465722e676f3a345c225c6e2d20406c696e75732077726f74653a5c6e20205c753030336520497320746869732074686520706c6163653f5c6e5c6e5468726561642065666234333831352d376433632d346236632d623065372d3263386536386132323439612c206f6e3a205c224361726473206f6e6c795c225c6e2d20406c696e75732077726f74653a5c6e20205c75303033652041726520796f7520737572652c204067726163653f5c6e5c6e5468726561642061386135653734662d666133372d343030382d383837642d6639323964396632396163302c206f6e207468652077686f6c6520706c616e3a5c6e2d20406c696e75732077726f74653a5c6e20205c75303033652041207265706c7920746f2077686174207761732064656c657465642e5c6e5c6e5468726561642030333736363834352d303431652d343732342d613265642d3365636265393538303835632c206f6e3a205c2254656c6c207468652062616e6b5c225c6e2d204067726163652077726f74653a5c6e20205c75303033652057686963682062616e6b3f5c6e222c226372656469746564223a31312c227365656e223a337d	\\x7b7d
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	26	c836f867-9360-427b-b751-8a63675a6f3e	\\x7b227475726e223a2263383336663836372d393336302d343237622d623735312d386136333637356136663365222c22736571223a31342c226d657373616765223a7b22726f6c65223a22617373697374616e74222c2263616c6c73223a5b7b226964223a2263616c6c5f4b37374654484842374e5547364b222c226e616d65223a226164645f636f6d6d656e74222c22617267756d656e7473223a227b5c22626f64795c223a5c224f7572732e5c222c5c22706172656e7449645c223a5c2230333736363834352d303431652d343732342d613265642d3365636265393538303835635c222c5c227265736f6c76655c223a747275657d227d5d2c226e6174697665223a7b226f726967696e223a22363563666432393661643330306465623037616637653032222c22707265666978223a22623930303030623164303163323133393239353962396434222c2272656164223a3130302c22776569676874223a31363633332c227061727473223a5b7b2274797065223a22746f6f6c5f757365227d5d7d7d2c2273746f70223a2266696e6973686564222c226372656469746564223a31332c227365656e223a337d	\\x7b2273746570223a7b2263616c6c73223a5b7b2263616c6c223a2263616c6c5f4b37374654484842374e5547364b222c22746f6f6c223a226164645f636f6d6d656e74222c22617267756d656e7473223a227b5c22626f64795c223a5c224f7572732e5c222c5c22706172656e7449645c223a5c2230333736363834352d303431652d343732342d613265642d3365636265393538303835635c222c5c227265736f6c76655c223a747275657d227d5d7d7d
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	27	c836f867-9360-427b-b751-8a63675a6f3e	\\x7b227475726e223a2263383336663836372d393336302d343237622d623735312d386136333637356136663365222c22736571223a31352c226d657373616765223a7b22726f6c65223a2275736572222c22726573756c7473223a5b7b2263616c6c4964223a2263616c6c5f4b37374654484842374e5547364b222c2274657874223a22436f6d6d656e74656420696e207468726561642030333736363834352d303431652d343732342d613265642d3365636265393538303835632c20616e64207265736f6c7665642069742e5c6e227d5d7d2c22686173536f75726365223a5b66616c73655d2c226372656469746564223a31332c227365656e223a337d	\\x7b2266696e6973686564223a5b7b2263616c6c223a2263616c6c5f4b37374654484842374e5547364b222c22746f6f6c223a226164645f636f6d6d656e74222c22737461747573223a22636f6d6d656e746564227d5d7d
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	28	c836f867-9360-427b-b751-8a63675a6f3e	\\x7b227475726e223a2263383336663836372d393336302d343237622d623735312d386136333637356136663365222c22736571223a31362c226d657373616765223a7b22726f6c65223a22617373697374616e74222c2274657874223a22446f6e652e222c226e6174697665223a7b226f726967696e223a22363563666432393661643330306465623037616637653032222c22707265666978223a22633236356135663735633432616538396434343362336462222c2272656164223a3130302c22776569676874223a31363738362c227061727473223a5b7b2274797065223a2274657874222c22746578744279746573223a357d5d7d7d2c2273746f70223a2266696e6973686564222c226372656469746564223a31352c227365656e223a337d	\\x7b2273746570223a7b2274657874223a22446f6e652e227d7d
\.

COPY public.notifications (account_id, plan_id, id, recipient_account, recipient_user, kind, actor_account, actor_login, subject_id, read, created_at) FROM stdin;
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	bbbd67c4-71b7-4c48-b89a-8007b392b29e	72841dc2-034a-45f9-816f-5696cb115a4e	\N	turn-ended	\N		8e89999d-c3f9-4ba0-ac95-1ea1a4022d6b	f	2026-12-30 04:50:05.780522+00
72841dc2-034a-45f9-816f-5696cb115a4e	9e0277fa-a2eb-434c-8458-80e2f10ac460	bfe38869-5da4-42e2-a9b0-0d03b13d3dc4	72841dc2-034a-45f9-816f-5696cb115a4e	\N	comment	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	grace	f6199395-b8b0-4407-81f2-5274150324ee	f	2026-12-30 04:50:05.796179+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	34265703-1c6a-467b-a2fe-7d4285393ab6	37c1f4fa-c9fd-40bf-b391-11e322894143	\N	turn-ended	\N		f00c1fda-7b22-467f-889c-6042a5d96b73	f	2026-12-30 04:50:05.865419+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	545a35b1-236d-4d75-9193-7aa4d1c55b3d	37c1f4fa-c9fd-40bf-b391-11e322894143	\N	turn-ended	\N		a0c8a813-7178-4af5-b394-3d26b78a5559	f	2026-12-30 04:50:05.929198+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	ac3ee73c-dd54-4185-8ae2-6d5ff044d860	\N	1007	review-requested	37c1f4fa-c9fd-40bf-b391-11e322894143	hedy	\N	f	2026-12-30 04:50:05.942126+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	fd7a5bf0-48b6-4b46-8cff-a944ead92bb2	\N	1005	review-requested	37c1f4fa-c9fd-40bf-b391-11e322894143	hedy	\N	t	2026-12-30 04:50:05.941332+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	499b76f0-f616-4aa2-b6f3-31863ab9bb06	37c1f4fa-c9fd-40bf-b391-11e322894143	\N	mention	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	grace	7660cd25-e622-469d-a7bd-ade0e20db655	f	2026-12-30 04:50:05.969442+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	2923ec68-2324-4b47-aa2a-64c668ca8f29	\N	1008	mention	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	grace	7660cd25-e622-469d-a7bd-ade0e20db655	f	2026-12-30 04:50:05.970215+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	11d3bd79-99a0-483f-b242-f9891cc43e3a	\N	1007	mention	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	grace	7660cd25-e622-469d-a7bd-ade0e20db655	f	2026-12-30 04:50:05.970876+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	35447e66-8720-483d-8ce5-af081068d3ba	37c1f4fa-c9fd-40bf-b391-11e322894143	\N	review	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	grace	\N	f	2026-12-30 04:50:05.981801+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	6b015ecd-980b-42b6-b386-6beb2f1a78e0	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	\N	reply	37c1f4fa-c9fd-40bf-b391-11e322894143	hedy	7660cd25-e622-469d-a7bd-ade0e20db655	t	2026-12-30 04:50:05.974466+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	6b75790f-9aa3-4034-883a-48bde91bb524	37c1f4fa-c9fd-40bf-b391-11e322894143	\N	comment	4642f218-727e-4140-950f-25972e4b2810	linus	c633236b-a28a-42a7-ba84-7f16d4639657	f	2026-12-30 04:50:06.564578+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	31d56ccb-878d-4910-a6d8-32f1dd9d5440	37c1f4fa-c9fd-40bf-b391-11e322894143	\N	comment	4642f218-727e-4140-950f-25972e4b2810	linus	efb43815-7d3c-4b6c-b0e7-2c8e68a2249a	f	2026-12-30 04:50:06.569311+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	8185b967-a289-4001-a2a0-ee35fb5e43a5	\N	1005	mention	4642f218-727e-4140-950f-25972e4b2810	linus	efb43815-7d3c-4b6c-b0e7-2c8e68a2249a	f	2026-12-30 04:50:06.573459+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	519aa508-5104-4f99-8395-b87856a1fb28	37c1f4fa-c9fd-40bf-b391-11e322894143	\N	comment	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	grace	a8a5e74f-fa37-4008-887d-f929d9f29ac0	f	2026-12-30 04:50:06.57834+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	fa307787-ed3e-4397-b6d3-f79b49723583	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	\N	reply	4642f218-727e-4140-950f-25972e4b2810	linus	a8a5e74f-fa37-4008-887d-f929d9f29ac0	f	2026-12-30 04:50:06.581854+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	58c1e237-c5a9-4908-ae31-453240b25c2e	37c1f4fa-c9fd-40bf-b391-11e322894143	\N	comment	4642f218-727e-4140-950f-25972e4b2810	linus	a8a5e74f-fa37-4008-887d-f929d9f29ac0	f	2026-12-30 04:50:06.582079+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	8dd3cfc7-174e-4842-94c8-e403a3cd9278	37c1f4fa-c9fd-40bf-b391-11e322894143	\N	comment	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	grace	03766845-041e-4724-a2ed-3ecbe958085c	f	2026-12-30 04:50:06.589398+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	7b4c4dcb-fe98-42aa-ba20-0594a551031d	37c1f4fa-c9fd-40bf-b391-11e322894143	\N	comment	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	grace	03766845-041e-4724-a2ed-3ecbe958085c	f	2026-12-30 04:50:06.605991+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	8af1741a-dadc-4c9c-a5b3-6d690a10549c	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	\N	turn-ended	\N		c836f867-9360-427b-b751-8a63675a6f3e	f	2026-12-30 04:50:06.613007+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	19ca5e82-873c-48d9-8cfb-6b71878fcae9	37c1f4fa-c9fd-40bf-b391-11e322894143	\N	review	4642f218-727e-4140-950f-25972e4b2810	linus	\N	f	2026-12-30 04:50:07.105327+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	ee1dea9a-e994-4c63-806a-256fc3483d0e	37c1f4fa-c9fd-40bf-b391-11e322894143	\N	review	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	grace	\N	f	2026-12-30 04:50:07.117778+00
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	45acb3f3-0318-41a3-bc16-047fa0658bb2	37c1f4fa-c9fd-40bf-b391-11e322894143	\N	turn-ended	\N		16e8c43d-e211-477d-8635-5a9ea53256ef	f	2026-12-30 04:50:07.161541+00
37c1f4fa-c9fd-40bf-b391-11e322894143	89be3b4a-30de-4a64-8660-8e49ec93aed7	58918ba4-15e8-4058-91e2-4528bc844d1e	37c1f4fa-c9fd-40bf-b391-11e322894143	\N	review	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	grace	\N	f	2026-12-30 04:50:07.2213+00
37c1f4fa-c9fd-40bf-b391-11e322894143	89be3b4a-30de-4a64-8660-8e49ec93aed7	e96534a4-2213-447b-a65f-74210ceb3e88	\N	1005	review-requested	37c1f4fa-c9fd-40bf-b391-11e322894143	hedy	\N	f	2026-12-30 04:50:07.237591+00
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	26590f0d-f1c1-4a4c-8311-83601fb887ff	37c1f4fa-c9fd-40bf-b391-11e322894143	\N	review	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	grace	\N	f	2026-12-30 04:50:07.278095+00
37c1f4fa-c9fd-40bf-b391-11e322894143	6a146210-a3a2-49a6-a89c-4ae831168ed6	1aa99924-5e48-4f4f-8bda-07ebff1922b4	37c1f4fa-c9fd-40bf-b391-11e322894143	\N	stale	\N		\N	f	2026-12-30 04:50:08.721356+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	d5591b11-60fe-4e40-b122-6dd4fa758a5a	37c1f4fa-c9fd-40bf-b391-11e322894143	\N	stale	\N		\N	f	2026-12-30 04:50:08.725678+00
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	3df32be1-e300-457b-9390-2776bf422df9	37c1f4fa-c9fd-40bf-b391-11e322894143	\N	comment	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	grace	9af30f53-f6e1-4571-b49a-f564d2da4c7c	t	2026-12-30 04:50:07.268862+00
\.

COPY public.oauth_clients (id, name, redirect_uris, secret_hash, fresh_until, keep_until) FROM stdin;
gpc_ac1376cc33872f7150d6cc4405c0eab2	Agent	{http://127.0.0.1/callback}	\N	\N	2100-01-01 00:00:00+00
gpc_3aca5eb689ffe515bebf119ede8eee51	Hosted agent	{https://agent.example/callback}	\\xc68ba7b13bd5e1dccd788b199f65c38ecb2d8ad6f9b5d22b2b17023e52820307	\N	2100-01-01 00:00:00+00
gpc_3850aaaed66981da42802c90ca3c974d	Agent	{http://127.0.0.1/callback}	\N	\N	2100-01-01 00:00:00+00
\.

COPY public.oauth_grants (id, account_id, client_id, client_name, resource, scopes, plan_ids, created_at, last_used_at, refresh_grace_seconds, own_only) FROM stdin;
dd6c9e1f-bd94-4886-9c17-2273c2170d6b	72841dc2-034a-45f9-816f-5696cb115a4e	gpc_ac1376cc33872f7150d6cc4405c0eab2	Agent	http://127.0.0.1:38937/mcp	{plans:read,plans:write}	\N	2026-12-25 21:18:40.757279+00	2026-12-25 21:18:40.765954+00	0	t
4021412b-2f43-4a72-84c3-62512957ecb1	37c1f4fa-c9fd-40bf-b391-11e322894143	gpc_3850aaaed66981da42802c90ca3c974d	Agent	http://127.0.0.1:46167/mcp	{plans:read,plans:write}	\N	2026-12-30 04:50:08.755091+00	2026-12-30 04:50:08.762249+00	86400	f
d5ee3dbc-d7f4-4354-be2d-819bf6e35d95	37c1f4fa-c9fd-40bf-b391-11e322894143	gpc_3aca5eb689ffe515bebf119ede8eee51	Hosted agent	http://127.0.0.1:46167/mcp	{plans:read}	{7f295374-1e2b-417c-84bf-2cb2eb008785}	2026-12-30 04:50:08.773403+00	\N	0	f
80dbdbf9-c234-474c-bd7e-c34a78bb6213	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	gpc_3850aaaed66981da42802c90ca3c974d	Agent	http://127.0.0.1:46167/mcp	{plans:read,plans:write}	\N	2026-12-30 04:50:08.776836+00	\N	0	f
\.

COPY public.oauth_tokens (hash, grant_id, account_id, kind, scopes, parent, challenge, redirect_uri, expires_at, used_at) FROM stdin;
\\x01a32ac6d475195d96237284ecaa13103ba726a3320d6e475fe1a25a48905cd4	dd6c9e1f-bd94-4886-9c17-2273c2170d6b	72841dc2-034a-45f9-816f-5696cb115a4e	code	{plans:read,plans:write}	\N	KHRP9GVarIokoOJJOXkSpx6S8MyZvmBjMOhTer1g-Co	http://127.0.0.1/callback	2100-01-01 00:00:00+00	2026-12-25 21:18:40.762456+00
\\x94ee901435814d5f2f9c4d30d0a8e07346b5fc618f450a425662842f534e718c	dd6c9e1f-bd94-4886-9c17-2273c2170d6b	72841dc2-034a-45f9-816f-5696cb115a4e	access	{plans:read,plans:write}	\\x01a32ac6d475195d96237284ecaa13103ba726a3320d6e475fe1a25a48905cd4			2100-01-01 00:00:00+00	\N
\\x207e7b356f3e675e1f90bdaf9c230c0a81e657788a3a8b45ef1e6249ded669c2	dd6c9e1f-bd94-4886-9c17-2273c2170d6b	72841dc2-034a-45f9-816f-5696cb115a4e	refresh	{plans:read,plans:write}	\\x01a32ac6d475195d96237284ecaa13103ba726a3320d6e475fe1a25a48905cd4			2100-01-01 00:00:00+00	2026-12-25 21:18:40.764788+00
\\xaf0ef55dddbfd49088991afeeea2652f101d9cc137d51a8973e34582aece2525	dd6c9e1f-bd94-4886-9c17-2273c2170d6b	72841dc2-034a-45f9-816f-5696cb115a4e	access	{plans:read,plans:write}	\\x207e7b356f3e675e1f90bdaf9c230c0a81e657788a3a8b45ef1e6249ded669c2			2100-01-01 00:00:00+00	\N
\\xd7c759bbca5f86f973b628761a1e4193443f6a7979c05a7375d3a69323aaa6e7	dd6c9e1f-bd94-4886-9c17-2273c2170d6b	72841dc2-034a-45f9-816f-5696cb115a4e	refresh	{plans:read,plans:write}	\\x207e7b356f3e675e1f90bdaf9c230c0a81e657788a3a8b45ef1e6249ded669c2			2100-01-01 00:00:00+00	\N
\\xca1aa0954336084858897807ffb82d7f67fb1407302a95c975e5de010c3e675a	4021412b-2f43-4a72-84c3-62512957ecb1	37c1f4fa-c9fd-40bf-b391-11e322894143	code	{plans:read,plans:write}	\N	KHRP9GVarIokoOJJOXkSpx6S8MyZvmBjMOhTer1g-Co	http://127.0.0.1/callback	2100-01-01 00:00:00+00	2026-12-30 04:50:08.758765+00
\\xc820e62d3cf6b5137fabf37bec89b8ce5db682d209bca033cc1ece7cfa4478dd	4021412b-2f43-4a72-84c3-62512957ecb1	37c1f4fa-c9fd-40bf-b391-11e322894143	access	{plans:read,plans:write}	\\xca1aa0954336084858897807ffb82d7f67fb1407302a95c975e5de010c3e675a			2100-01-01 00:00:00+00	\N
\\x0457e63981bd54919840090342d7071927b742a62801fad7e0c4ce5ddf3ce959	4021412b-2f43-4a72-84c3-62512957ecb1	37c1f4fa-c9fd-40bf-b391-11e322894143	refresh	{plans:read,plans:write}	\\xca1aa0954336084858897807ffb82d7f67fb1407302a95c975e5de010c3e675a			2100-01-01 00:00:00+00	2026-12-30 04:50:08.761353+00
\\x736af70dd53104c4bbdec425bc79f0e05d499e5fab56185c841a949de3e323a9	4021412b-2f43-4a72-84c3-62512957ecb1	37c1f4fa-c9fd-40bf-b391-11e322894143	access	{plans:read,plans:write}	\\x0457e63981bd54919840090342d7071927b742a62801fad7e0c4ce5ddf3ce959			2100-01-01 00:00:00+00	\N
\\x169f2ff869b7a3785b4c99e0a42f480e98ba067164052c6da2fea6283cfdec35	4021412b-2f43-4a72-84c3-62512957ecb1	37c1f4fa-c9fd-40bf-b391-11e322894143	refresh	{plans:read,plans:write}	\\x0457e63981bd54919840090342d7071927b742a62801fad7e0c4ce5ddf3ce959			2100-01-01 00:00:00+00	\N
\\x82a6112003a051f0e875d998a9245b564c41c7e1f21baa29d649661334b1cb23	d5ee3dbc-d7f4-4354-be2d-819bf6e35d95	37c1f4fa-c9fd-40bf-b391-11e322894143	code	{plans:read}	\N	KHRP9GVarIokoOJJOXkSpx6S8MyZvmBjMOhTer1g-Co	https://agent.example/callback	2100-01-01 00:00:00+00	2026-12-30 04:50:08.775141+00
\\x37b4df6429ec50cb41922135b3dcf74c9f92dad6edebae791b3a508def36e88a	d5ee3dbc-d7f4-4354-be2d-819bf6e35d95	37c1f4fa-c9fd-40bf-b391-11e322894143	access	{plans:read}	\\x82a6112003a051f0e875d998a9245b564c41c7e1f21baa29d649661334b1cb23			2100-01-01 00:00:00+00	\N
\\xfdaf0db7f59d9ea5169c958d2346d1ef06ad940d5dbdc54e85dcd590988d347c	d5ee3dbc-d7f4-4354-be2d-819bf6e35d95	37c1f4fa-c9fd-40bf-b391-11e322894143	refresh	{plans:read}	\\x82a6112003a051f0e875d998a9245b564c41c7e1f21baa29d649661334b1cb23			2100-01-01 00:00:00+00	\N
\\xdfcd98d02f58798c6f3dbc0481e0e805d4e2a764f55bcf2dad719d2546c5bfa4	80dbdbf9-c234-474c-bd7e-c34a78bb6213	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	code	{plans:read,plans:write}	\N	KHRP9GVarIokoOJJOXkSpx6S8MyZvmBjMOhTer1g-Co	http://127.0.0.1/callback	2100-01-01 00:00:00+00	\N
\.

COPY public.people (account_id, plan_id, github_user, login, role, asked, repository_id) FROM stdin;
72841dc2-034a-45f9-816f-5696cb115a4e	9e0277fa-a2eb-434c-8458-80e2f10ac460	1005	grace	commenter	f	1003
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	1007	alan	commenter	t	1003
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	1006	eve	editor	f	1003
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	1005	grace	editor	f	1003
37c1f4fa-c9fd-40bf-b391-11e322894143	89be3b4a-30de-4a64-8660-8e49ec93aed7	1005	grace	commenter	t	1003
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	1008	linus	viewer	f	1003
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	1005	grace	editor	f	1003
37c1f4fa-c9fd-40bf-b391-11e322894143	ba42ca2c-f41e-4cf2-a81d-871eb70151a8	1005	grace	editor	f	1003
37c1f4fa-c9fd-40bf-b391-11e322894143	ba42ca2c-f41e-4cf2-a81d-871eb70151a8	1008	linus	viewer	f	1003
\.

COPY public.plans (account_id, id, name, repository_id, repository_owner, repository_name, branch, commit_id, revision, request_key, request_digest, created_at, updated_at, predecessor_id, last_event, shared, audience, audience_role, shared_publicly, owner_user, owner_login, content_revision, status, approval, approved_revision, archived, steps_total, steps_closed, steps_begun, fresh_head, fresh_at, fresh_revision, fresh_moved, fresh_edited, fresh_deleted, stale_told, stored_bytes) FROM stdin;
37c1f4fa-c9fd-40bf-b391-11e322894143	ba42ca2c-f41e-4cf2-a81d-871eb70151a8	Changes requested	1003	acme	shop	main	8fe71ee5d9e7700019c079419d7a00e316a7ff81	1	\N	\N	2026-12-30 04:50:08.73558+00	2026-12-30 04:50:08.736598+00	3f87b917-7160-4339-a3fd-8ee7f84acca6	1	t	private	viewer	f	1004	hedy	1	draft	none	0	f	1	0	f	8fe71ee5d9e7700019c079419d7a00e316a7ff81	2026-12-30 04:50:08.73558+00	0	0	0	0	0	63
37c1f4fa-c9fd-40bf-b391-11e322894143	89be3b4a-30de-4a64-8660-8e49ec93aed7	An approval that ended	1003	acme	shop	main	3abdf83f03559b31e56ac46813de1808d6db1615	2	\N	\N	2026-12-30 04:50:07.196939+00	2026-12-30 04:50:07.225742+00	\N	7	t	writers	editor	f	1004	hedy	2	in-review	none	1	f	0	0	f	8fe71ee5d9e7700019c079419d7a00e316a7ff81	2026-12-30 04:50:08.708818+00	2	0	0	0	0	12
37c1f4fa-c9fd-40bf-b391-11e322894143	6a146210-a3a2-49a6-a89c-4ae831168ed6	Approved alone	1003	acme	shop	main	3abdf83f03559b31e56ac46813de1808d6db1615	1	\N	\N	2026-12-30 04:50:07.180213+00	2026-12-30 04:50:07.184145+00	\N	4	f	private	viewer	f	0		1	approved	self	1	f	0	0	f	8fe71ee5d9e7700019c079419d7a00e316a7ff81	2026-12-30 04:50:08.708818+00	1	1	1	0	1	43
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	Turns that stopped	1003	acme	shop	main	3abdf83f03559b31e56ac46813de1808d6db1615	3	\N	\N	2026-12-30 04:50:07.136264+00	2026-12-30 04:50:07.150032+00	\N	8	f	private	viewer	f	0		3	draft	none	0	f	0	0	f	8fe71ee5d9e7700019c079419d7a00e316a7ff81	2026-12-30 04:50:08.708818+00	3	0	0	0	0	815
37c1f4fa-c9fd-40bf-b391-11e322894143	f57c8837-2b07-424e-a18e-de1bbae41ac1	Abandoned	1003	acme	shop	main	3abdf83f03559b31e56ac46813de1808d6db1615	1	\N	\N	2026-12-30 04:50:07.304567+00	2026-12-30 04:50:07.308592+00	\N	2	f	private	viewer	f	0		1	archived	none	0	t	0	0	f	3abdf83f03559b31e56ac46813de1808d6db1615	2026-12-30 04:50:07.304567+00	0	0	0	0	0	20
37c1f4fa-c9fd-40bf-b391-11e322894143	470bb56e-1cec-4ac2-a00f-2da2b4b4206d	A plan	1003	acme	shop	main	3abdf83f03559b31e56ac46813de1808d6db1615	0	empty	\\x6524107efd947f0e4fc8c5fa4a64f122c6896d03ede40d99f847dd3c4ef3c3b0	2026-12-30 04:50:07.178036+00	2026-12-30 04:50:07.178036+00	\N	0	f	private	viewer	f	0		0	draft	none	0	f	0	0	f	8fe71ee5d9e7700019c079419d7a00e316a7ff81	2026-12-30 04:50:08.708818+00	0	0	0	0	0	0
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	Refunds	1003	acme	shop	main	3abdf83f03559b31e56ac46813de1808d6db1615	3	\N	\N	2026-12-30 04:50:05.798647+00	2026-12-30 04:50:06.542993+00	\N	57	t	readers	commenter	f	1004	hedy	3	in-progress	colleague	3	f	6	3	t	8fe71ee5d9e7700019c079419d7a00e316a7ff81	2026-12-30 04:50:08.708818+00	3	1	1	0	3	11690
37c1f4fa-c9fd-40bf-b391-11e322894143	53c75a69-93d9-4dea-a7bd-7c4982e9f8af	Done	1003	acme	shop	main	3abdf83f03559b31e56ac46813de1808d6db1615	1	\N	\N	2026-12-30 04:50:07.28188+00	2026-12-30 04:50:07.287691+00	\N	5	f	private	viewer	f	0		1	done	self	1	f	1	1	t	3abdf83f03559b31e56ac46813de1808d6db1615	2026-12-30 04:50:07.28188+00	0	0	0	0	0	12
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	Changes requested	1003	acme	shop	main	3abdf83f03559b31e56ac46813de1808d6db1615	1	\N	\N	2026-12-30 04:50:07.240775+00	2026-12-30 04:50:07.247879+00	\N	6	t	private	viewer	f	1004	hedy	1	changes-requested	none	0	f	1	0	f	8fe71ee5d9e7700019c079419d7a00e316a7ff81	2026-12-30 04:50:08.708818+00	1	0	1	0	0	52
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	Work that waits	1010	acme	site	main	3abdf83f03559b31e56ac46813de1808d6db1615	1	\N	\N	2026-12-30 04:50:08.794934+00	2026-12-30 04:50:08.798931+00	\N	8	f	private	viewer	f	0		1	approved	self	1	f	0	0	f	3abdf83f03559b31e56ac46813de1808d6db1615	2026-12-30 04:50:08.794934+00	0	0	0	0	0	70
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	A plan	1003	acme	shop	main	3abdf83f03559b31e56ac46813de1808d6db1615	2	\N	\N	2026-12-25 21:18:40.557476+00	2026-12-25 21:18:40.713963+00	\N	18	f	private	viewer	f	0		0	draft	none	0	f	0	0	f		1970-01-01 00:00:00+00	0	0	0	0	0	\N
72841dc2-034a-45f9-816f-5696cb115a4e	9e0277fa-a2eb-434c-8458-80e2f10ac460	A plan	1003	acme	shop	main	3abdf83f03559b31e56ac46813de1808d6db1615	1	\N	\N	2026-12-25 21:18:40.743344+00	2026-12-25 21:18:40.74482+00	3c29cb62-1c35-4fd6-b0fc-934446aefae9	4	t	private	viewer	f	1001	ada	0	draft	none	0	f	0	0	f	8fe71ee5d9e7700019c079419d7a00e316a7ff81	2026-12-30 04:50:08.709228+00	1	0	1	0	0	\N
\.

COPY public.pushes (repository_id, received, attempts, due_at) FROM stdin;
1010	1	0	2016-12-30 04:50:10.786432+00
\.

COPY public.reads (account_id, plan_id, id, actor_kind, actor_name, tool, status, reason, commit_id, path, blob_id, lines, created_at, actor_account, actor_login, query) FROM stdin;
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	5	model	anthropic/scripted	get_overview	overview		3abdf83f03559b31e56ac46813de1808d6db1615	README.md	4256383906d2eb053281f9d229d35618e3fd923e	{[1,4)}	2026-12-30 04:50:05.830242+00	\N	hedy	
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	6	model	anthropic/scripted	get_file_contents	file		3abdf83f03559b31e56ac46813de1808d6db1615	src/order.go	be9942e81a54bf59d63b4b8ec5b7cd9127b804f7	{[1,6)}	2026-12-30 04:50:05.841407+00	\N	hedy	
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	7	model	anthropic/scripted	get_file_contents	not-read	not-found	3abdf83f03559b31e56ac46813de1808d6db1615	src/refund.go		{}	2026-12-30 04:50:05.841967+00	\N	hedy	
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	8	model	first key	search_code	matches		3abdf83f03559b31e56ac46813de1808d6db1615	src/order.go	be9942e81a54bf59d63b4b8ec5b7cd9127b804f7	{[3,4)}	2026-12-30 04:50:05.89749+00	\N	hedy	
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	9	model	first key	get_file_contents	file		3abdf83f03559b31e56ac46813de1808d6db1615	README.md	4256383906d2eb053281f9d229d35618e3fd923e	{[1,4)}	2026-12-30 04:50:05.900692+00	\N	hedy	
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	10	model	first key	find_symbol	symbols		3abdf83f03559b31e56ac46813de1808d6db1615	src/order.go	be9942e81a54bf59d63b4b8ec5b7cd9127b804f7	{}	2026-12-30 04:50:05.902193+00	\N	hedy	
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	11	model	anthropic/scripted	get_working_changes	changes					{}	2026-12-30 04:50:05.919348+00	\N	hedy	
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	12	model		get_file_contents	file		3abdf83f03559b31e56ac46813de1808d6db1615	README.md	4256383906d2eb053281f9d229d35618e3fd923e	{[1,4)}	2026-12-30 04:50:05.995626+00	731fb45c-e656-4296-9503-a5796bd28c05	ghost	
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	13	model	anthropic/scripted	get_overview	overview		3abdf83f03559b31e56ac46813de1808d6db1615	README.md	4256383906d2eb053281f9d229d35618e3fd923e	{[1,4)}	2026-12-30 04:50:07.157027+00	\N	hedy	
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	14	client	Agent	get_file_contents	file		3abdf83f03559b31e56ac46813de1808d6db1615	README.md	4256383906d2eb053281f9d229d35618e3fd923e	{[1,4)}	2026-12-30 04:50:08.766383+00	\N	hedy	
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	1	model	anthropic/scripted	get_file_contents	directory		3abdf83f03559b31e56ac46813de1808d6db1615			{}	2026-12-25 21:18:40.594526+00	\N		
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	2	model	anthropic/scripted	get_file_contents	file		3abdf83f03559b31e56ac46813de1808d6db1615	src/order.go	be9942e81a54bf59d63b4b8ec5b7cd9127b804f7	{[1,6)}	2026-12-25 21:18:40.647858+00	\N		
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	3	model	first key	get_file_contents	not-read	not-found	3abdf83f03559b31e56ac46813de1808d6db1615	src/refund.go		{}	2026-12-25 21:18:40.707617+00	\N		
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	4	model	anthropic/scripted	get_working_file	file			README.md	4256383906d2eb053281f9d229d35618e3fd923e	{[1,4)}	2026-12-30 04:50:05.769718+00	\N		
\.

COPY public.reviews (account_id, plan_id, id, author_account, author_user, author_login, verdict, revision, weight, body, origin, created_at) FROM stdin;
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	6f0ea003-5199-4deb-b050-b676c6c55d16	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	1005	grace	request-changes	1	counts	Name the steps.	\N	2026-12-30 04:50:05.979728+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	43db6fc3-6d9f-49a0-9d98-b422bb2d76ff	4642f218-727e-4140-950f-25972e4b2810	1008	linus	approve	3	advisory	Fine by me.	\N	2026-12-30 04:50:07.103829+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	36badf93-7a86-4983-a0fc-3d0ef08d240f	37c1f4fa-c9fd-40bf-b391-11e322894143	1004	hedy	approve	3	advisory		\N	2026-12-30 04:50:07.109899+00
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	6e20f98a-0b44-47aa-8444-d9315397cf81	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	1005	grace	approve	3	counts	Good now.	\N	2026-12-30 04:50:07.116203+00
37c1f4fa-c9fd-40bf-b391-11e322894143	6a146210-a3a2-49a6-a89c-4ae831168ed6	89935393-8b1f-4a36-892e-49e7f1a91894	37c1f4fa-c9fd-40bf-b391-11e322894143	1004	hedy	approve	1	self		key:9b01498c16ff5ec2b98c88eb060acead7de9a3db45e0771c91db17e76aba128f	2026-12-30 04:50:07.192722+00
37c1f4fa-c9fd-40bf-b391-11e322894143	89be3b4a-30de-4a64-8660-8e49ec93aed7	4d5b613c-c878-49ed-b8d2-62aa6cb1fafd	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	1005	grace	approve	1	counts		\N	2026-12-30 04:50:07.219944+00
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	750913f0-5c40-453f-be3c-518a66d9730b	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	1005	grace	request-changes	1	counts	Use a queue.	\N	2026-12-30 04:50:07.275575+00
37c1f4fa-c9fd-40bf-b391-11e322894143	53c75a69-93d9-4dea-a7bd-7c4982e9f8af	ce019013-0cb4-445a-ac53-f6e4221f07c7	37c1f4fa-c9fd-40bf-b391-11e322894143	1004	hedy	approve	1	self		\N	2026-12-30 04:50:07.295923+00
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	7138fd3c-2fc5-4e17-b81c-4a4037b64876	53e34af1-f05a-4f73-a7ca-774791b0b8c2	1009	joan	approve	1	self		\N	2026-12-30 04:50:08.807211+00
\.

COPY public.revisions (account_id, plan_id, number, author_kind, author_name, body, assumptions, created_at, origin, author_account, author_user, author_login) FROM stdin;
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	1	model	anthropic/scripted	See `src/order.go:3` and `README.md`.	[{"text": "Totals are whole cents.", "confirmed": true, "confirmedBy": "model"}]	2026-12-25 21:18:40.677463+00	4/0	\N	0	
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	2	model	first key	Change `src/order.go:3-5`, and add `src/refund.go`. Déjà vu.	[]	2026-12-25 21:18:40.713963+00	\N	\N	0	
72841dc2-034a-45f9-816f-5696cb115a4e	9e0277fa-a2eb-434c-8458-80e2f10ac460	1	person	first key	Change `src/order.go:3-5`, and add `src/refund.go`. Déjà vu.	[]	2026-12-25 21:18:40.74482+00	\N	\N	0	
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	1	model	anthropic/scripted	Retry twice. See `src/order.go:3-5`.	[{"text": "Totals are whole cents.", "confirmed": true, "confirmedBy": "model", "confirmedByLogin": "hedy"}]	2026-12-30 04:50:05.851649+00	4/0	\N	1004	hedy
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	3	person	first key	# Refunds\n\nRetry thrice. The shop is described in `README.md:3`. Déjà vu.\n\n## Steps\n\n- [x] Agree on the limits\n- [ ] Create `src/refund.go` (new), with the refund's rules\n- [ ] Subtract refunds in `src/order.go:4` (edit)\n- [ ] Tell the bank\n- [ ] Write a manual\n- [ ] Announce it\n\nThat is all.\n	[{"text": "Totals are whole cents.", "confirmed": true, "confirmedBy": "model", "confirmedByLogin": "hedy"}, {"text": "Cards only.", "confirmed": true, "confirmedBy": "person", "confirmedByLogin": "ghost"}, {"text": "No fees.", "confirmed": false}]	2026-12-30 04:50:06.542993+00	\N	\N	1004	hedy
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	2	person		# Refunds\n\nRetry thrice. The shop is described in `README.md:3`. Déjà vu.\n\n## Steps\n\n- [x] Agree on the limits\n- [ ] Create `src/refund.go` (new), with the refund's rules\n- [ ] Subtract refunds in `src/order.go:4` (edit)\n- [ ] Tell the bank\n- [ ] Write a manual\n- [ ] Announce it\n	[{"text": "Totals are whole cents.", "confirmed": true, "confirmedBy": "model", "confirmedByLogin": "hedy"}, {"text": "Cards only.", "confirmed": true, "confirmedBy": "person", "confirmedByLogin": "ghost"}]	2026-12-30 04:50:05.986667+00	\N	731fb45c-e656-4296-9503-a5796bd28c05	0	ghost
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	1	model	first key	One.	[]	2026-12-30 04:50:07.140224+00	\N	\N	1004	hedy
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	2	model	first key	Two.	[]	2026-12-30 04:50:07.145195+00	\N	\N	1004	hedy
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	3	person	first key	One.	[]	2026-12-30 04:50:07.150032+00	\N	\N	1004	hedy
37c1f4fa-c9fd-40bf-b391-11e322894143	6a146210-a3a2-49a6-a89c-4ae831168ed6	1	model	first key	See `README.md:3` and `src/order.go:3-5`.	[]	2026-12-30 04:50:07.184145+00	\N	\N	1004	hedy
37c1f4fa-c9fd-40bf-b391-11e322894143	89be3b4a-30de-4a64-8660-8e49ec93aed7	1	model	first key	One.	[]	2026-12-30 04:50:07.200806+00	\N	\N	1004	hedy
37c1f4fa-c9fd-40bf-b391-11e322894143	89be3b4a-30de-4a64-8660-8e49ec93aed7	2	model	first key	Two.	[]	2026-12-30 04:50:07.225742+00	\N	\N	1004	hedy
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	1	model	first key	- [ ] Change `src/order.go:4`	[]	2026-12-30 04:50:07.247879+00	\N	\N	1004	hedy
37c1f4fa-c9fd-40bf-b391-11e322894143	53c75a69-93d9-4dea-a7bd-7c4982e9f8af	1	model	first key	- [ ] One\n	[]	2026-12-30 04:50:07.287691+00	\N	\N	1004	hedy
37c1f4fa-c9fd-40bf-b391-11e322894143	f57c8837-2b07-424e-a18e-de1bbae41ac1	1	model	first key	See `README.md:1`.	[]	2026-12-30 04:50:07.308592+00	\N	\N	1004	hedy
37c1f4fa-c9fd-40bf-b391-11e322894143	ba42ca2c-f41e-4cf2-a81d-871eb70151a8	1	person	first key	- [ ] Change `src/order.go:4` (edited since 3abdf83)	[]	2026-12-30 04:50:08.736598+00	\N	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	1005	grace
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	1	model	first key	See `src/order.go:3-5`.	[]	2026-12-30 04:50:08.798931+00	\N	\N	1009	joan
\.

COPY public.river_job (id, state, attempt, max_attempts, attempted_at, created_at, finalized_at, scheduled_at, priority, args, attempted_by, errors, kind, metadata, queue, tags, unique_key, unique_states) FROM stdin;
3	completed	1	1	2026-12-30 04:50:05.739673+00	2026-12-30 04:50:05.736104+00	2026-12-30 04:50:05.781589+00	2026-12-30 04:50:05.736104+00	1	{"plan": "3c29cb62-1c35-4fd6-b0fc-934446aefae9", "turn": "8e89999d-c3f9-4ba0-ac95-1ea1a4022d6b", "owner": "72841dc2-034a-45f9-816f-5696cb115a4e", "account": "72841dc2-034a-45f9-816f-5696cb115a4e"}	{vm_2026_12_30T04_50_05_702324}	\N	turn	{}	default	{}	\N	\N
4	completed	1	1	2026-12-30 04:50:05.815528+00	2026-12-30 04:50:05.807396+00	2026-12-30 04:50:05.86579+00	2026-12-30 04:50:05.807396+00	1	{"plan": "7f295374-1e2b-417c-84bf-2cb2eb008785", "turn": "f00c1fda-7b22-467f-889c-6042a5d96b73", "owner": "37c1f4fa-c9fd-40bf-b391-11e322894143", "account": "37c1f4fa-c9fd-40bf-b391-11e322894143"}	{vm_2026_12_30T04_50_05_702324}	\N	turn	{}	default	{}	\N	\N
5	completed	1	1	2026-12-30 04:50:05.905936+00	2026-12-30 04:50:05.905073+00	2026-12-30 04:50:05.930273+00	2026-12-30 04:50:05.905073+00	1	{"plan": "7f295374-1e2b-417c-84bf-2cb2eb008785", "turn": "a0c8a813-7178-4af5-b394-3d26b78a5559", "owner": "37c1f4fa-c9fd-40bf-b391-11e322894143", "account": "37c1f4fa-c9fd-40bf-b391-11e322894143"}	{vm_2026_12_30T04_50_05_702324}	\N	turn	{}	default	{}	\N	\N
7	completed	1	1	2026-12-30 04:50:06.593318+00	2026-12-30 04:50:06.592382+00	2026-12-30 04:50:06.613292+00	2026-12-30 04:50:06.592382+00	1	{"plan": "7f295374-1e2b-417c-84bf-2cb2eb008785", "turn": "c836f867-9360-427b-b751-8a63675a6f3e", "owner": "37c1f4fa-c9fd-40bf-b391-11e322894143", "account": "e0f1c8c8-bd93-4cdb-80a3-532953f983f9"}	{vm_2026_12_30T04_50_05_702324}	\N	turn	{}	default	{}	\N	\N
8	completed	1	1	2026-12-30 04:50:07.154216+00	2026-12-30 04:50:07.153205+00	2026-12-30 04:50:07.161785+00	2026-12-30 04:50:07.153205+00	1	{"plan": "056b3a28-50e0-4f54-91d6-9dd02668b1f6", "turn": "16e8c43d-e211-477d-8635-5a9ea53256ef", "owner": "37c1f4fa-c9fd-40bf-b391-11e322894143", "account": "37c1f4fa-c9fd-40bf-b391-11e322894143"}	{vm_2026_12_30T04_50_05_702324}	\N	turn	{}	default	{}	\N	\N
9	completed	1	1	2026-12-30 04:50:07.166925+00	2026-12-30 04:50:07.165752+00	2026-12-30 04:50:07.421449+00	2026-12-30 04:50:07.165752+00	1	{"plan": "056b3a28-50e0-4f54-91d6-9dd02668b1f6", "turn": "e490f61d-7095-49af-9843-e44bd615708e", "owner": "37c1f4fa-c9fd-40bf-b391-11e322894143", "account": "37c1f4fa-c9fd-40bf-b391-11e322894143"}	{vm_2026_12_30T04_50_05_702324}	\N	turn	{}	default	{}	\N	\N
10	completed	1	1	2026-12-30 04:50:08.462706+00	2026-12-30 04:50:08.460148+00	2026-12-30 04:50:08.469225+00	2026-12-30 04:50:08.459379+00	1	{}	{vm_2026_12_30T04_50_05_702324}	\N	sweep	{"periodic": true}	sweep	{}	\N	\N
11	available	0	1	\N	2026-12-30 04:50:09.78291+00	\N	2016-12-30 04:50:09.78291+00	1	{"plan": "f44a4334-efe1-4689-9d5f-d50d2fe74a8f", "turn": "c0f88c32-2492-48de-9652-e32ceaf72316", "owner": "53e34af1-f05a-4f73-a7ca-774791b0b8c2", "account": "53e34af1-f05a-4f73-a7ca-774791b0b8c2"}	\N	\N	turn	{}	default	{}	\N	\N
\.

COPY public.river_leader (elected_at, expires_at, leader_id, name) FROM stdin;
\.

COPY public.river_migration (line, version, created_at) FROM stdin;
main	1	2026-12-25 21:18:40.110132+00
main	2	2026-12-25 21:18:40.114076+00
main	3	2026-12-25 21:18:40.124462+00
main	4	2026-12-25 21:18:40.127085+00
main	5	2026-12-25 21:18:40.132895+00
main	6	2026-12-25 21:18:40.143925+00
main	7	2026-12-25 21:18:40.147073+00
main	8	2026-12-25 21:18:40.154841+00
\.

COPY public.river_notification (id, created_at, payload, topic) FROM stdin;
\.

COPY public.river_queue (name, created_at, metadata, paused_at, updated_at) FROM stdin;
sweep	2026-12-30 04:50:05.584513+00	{}	\N	2026-12-30 04:50:09.286051+00
default	2026-12-25 21:18:40.513983+00	{}	\N	2026-12-30 04:50:09.286649+00
\.

COPY public.served_lines (account_id, plan_id, path_digest, path, lines) FROM stdin;
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	\\xe3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855		{}
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	\\xbb81791e944c4ce5124af5f9a277d058f5a792a20ae00112e45227844d551af3	src/order.go	{[1,6)}
72841dc2-034a-45f9-816f-5696cb115a4e	9e0277fa-a2eb-434c-8458-80e2f10ac460	\\xbb81791e944c4ce5124af5f9a277d058f5a792a20ae00112e45227844d551af3	src/order.go	{[1,6)}
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	\\xb335630551682c19a781afebcf4d07bf978fb1f8ac04c6bf87428ed5106870f5	README.md	{[1,4)}
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	\\xbb81791e944c4ce5124af5f9a277d058f5a792a20ae00112e45227844d551af3	src/order.go	{[1,6)}
\.

COPY public.sessions (hash, account_id, created_at, expires_at) FROM stdin;
\\x4a133d47ab895e03863d827cc503b1781604def2421c82df706c0ec9c7b3c911	72841dc2-034a-45f9-816f-5696cb115a4e	2026-12-25 21:18:40.75491+00	2100-01-01 00:00:00+00
\\x7b5cefaef5e2a5e58a6de8d3ff20c33c0654ea959204aa411d01af450a50a96f	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	2026-12-30 04:50:05.9459+00	2100-01-01 00:00:00+00
\\xb40ad137075d4aea976fc61ed1586e62c6931dcd6efe0ccced0a2b1ec15c7513	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	2026-12-30 04:50:05.975611+00	2100-01-01 00:00:00+00
\\xc77a909f37f56406e20d801a2f71f11f905d22e8d1940476e085da1b9a48ec48	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	2026-12-30 04:50:06.54908+00	2100-01-01 00:00:00+00
\\x7de337fa2d8585f84fb5d0d2db48e9fe87c52b25ab828fe2d095df313a71c7d7	4642f218-727e-4140-950f-25972e4b2810	2026-12-30 04:50:07.099939+00	2100-01-01 00:00:00+00
\\x46a530bdc9b679c946909f9a48a3721f4b3f4f98d2acaba3c80d44f11aeb8a4c	37c1f4fa-c9fd-40bf-b391-11e322894143	2026-12-30 04:50:07.107025+00	2100-01-01 00:00:00+00
\\x1592064e564590d9dbd6f10136d845beba0159c9ce0e36f5d2a3c2739081b5b7	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	2026-12-30 04:50:07.112686+00	2100-01-01 00:00:00+00
\\x0e0b05ee911f6ea703080c69f591a9d52a21760174c6cc48bae4c4476dfbc21a	37c1f4fa-c9fd-40bf-b391-11e322894143	2026-12-30 04:50:07.190536+00	2100-01-01 00:00:00+00
\\xb81d985e785719fb9473c71ce67f10816343d21af5bddf7c1e56a9c197791510	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	2026-12-30 04:50:07.216027+00	2100-01-01 00:00:00+00
\\x07867e8db490c770565f97844932006ef1968f43285055be3e09942eee1d28ce	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	2026-12-30 04:50:07.27064+00	2100-01-01 00:00:00+00
\\xcbbd72464d80529ed91ef073d831c4807c03ec1703beb912cc2931e289c4df30	37c1f4fa-c9fd-40bf-b391-11e322894143	2026-12-30 04:50:07.293616+00	2100-01-01 00:00:00+00
\\xb6c6d2e3e54ec6cae2629301aeff92d7385dc80b580bf2406e4a7f7e7a9df6b3	37c1f4fa-c9fd-40bf-b391-11e322894143	2026-12-30 04:50:08.7538+00	2100-01-01 00:00:00+00
\\x750dfc61b6b55c9b6e1cac40f55813825bffe3db1c2889b1981ed408d78a1fc5	37c1f4fa-c9fd-40bf-b391-11e322894143	2026-12-30 04:50:08.772448+00	2100-01-01 00:00:00+00
\\xad25d73a670e718b705a6669f0b5ae95ba8370bb7e7b2feff26a99355beea5ad	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	2026-12-30 04:50:08.776014+00	2100-01-01 00:00:00+00
\\x1ea641bfcbc08c2176048bf03f81200b5d98606d365815b0b183f4b4b0c9649e	2741234d-dca3-46a6-9e09-5a0b4c645fa2	2026-12-30 04:50:08.779571+00	2100-01-01 00:00:00+00
\\x625d41c951a1e493841b4cebeb54ac5e54b7a955314d53046fd20a64c5a5c71a	53e34af1-f05a-4f73-a7ca-774791b0b8c2	2026-12-30 04:50:08.804767+00	2100-01-01 00:00:00+00
\.

COPY public.steps (account_id, plan_id, list) FROM stdin;
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	{"made": 6, "steps": [{"id": "s1", "end": 113, "line": 7, "start": 87, "title": "Agree on the limits", "words": ["agree", "limits"], "status": "done", "ticked": true}, {"by": {"For": {"Login": "hedy", "Account": "37c1f4fa-c9fd-40bf-b391-11e322894143", "GitHubID": 1004}, "Kind": "person", "Name": "first key"}, "id": "s2", "end": 173, "line": 8, "note": "In cents", "start": 113, "title": "Create src/refund.go (new), with the refund's rules", "words": ["refund", "rules", "src/refund.go"], "commit": "abcdef1", "status": "done", "changedAt": "2026-12-30T04:50:07.119611575Z"}, {"by": {"For": {"Login": "grace", "Account": "e0f1c8c8-bd93-4cdb-80a3-532953f983f9", "GitHubID": 1005}, "Kind": "person", "Name": "first key"}, "id": "s3", "end": 223, "line": 9, "start": 173, "title": "Subtract refunds in src/order.go:4 (edit)", "words": ["refunds", "src/order.go", "subtract"], "status": "doing", "changedAt": "2026-12-30T04:50:07.12315468Z"}, {"by": {"For": {"Login": "hedy", "Account": "37c1f4fa-c9fd-40bf-b391-11e322894143", "GitHubID": 1004}, "Kind": "person", "Name": "first key"}, "id": "s4", "end": 243, "line": 10, "note": "The bank is closed", "start": 223, "title": "Tell the bank", "words": ["bank", "tell"], "status": "blocked", "changedAt": "2026-12-30T04:50:07.125893287Z"}, {"by": {"For": {"Login": "ghost", "Account": "00000000-0000-0000-0000-000000000000", "GitHubID": 0}, "Kind": "person", "Name": ""}, "id": "s5", "end": 264, "line": 11, "start": 243, "title": "Write a manual", "words": ["manual", "write"], "status": "skipped", "changedAt": "2026-12-30T04:50:06.536446066Z"}, {"id": "s6", "end": 283, "line": 12, "start": 264, "title": "Announce it", "words": ["announce"], "status": "todo"}], "revision": 3}
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	{"made": 1, "steps": [{"id": "s1", "end": 29, "line": 1, "start": 0, "title": "Change src/order.go:4", "words": ["src/order.go"], "status": "todo"}], "revision": 1}
37c1f4fa-c9fd-40bf-b391-11e322894143	53c75a69-93d9-4dea-a7bd-7c4982e9f8af	{"made": 1, "steps": [{"by": {"For": {"Login": "hedy", "Account": "37c1f4fa-c9fd-40bf-b391-11e322894143", "GitHubID": 1004}, "Kind": "person", "Name": "first key"}, "id": "s1", "end": 10, "line": 1, "start": 0, "title": "One", "words": ["one"], "status": "done", "changedAt": "2026-12-30T04:50:07.299997381Z"}], "revision": 1}
37c1f4fa-c9fd-40bf-b391-11e322894143	ba42ca2c-f41e-4cf2-a81d-871eb70151a8	{"made": 1, "steps": [{"id": "s1", "end": 52, "line": 1, "start": 0, "title": "Change src/order.go:4 (edited since 3abdf83)", "words": ["abdf83", "edited", "since", "src/order.go"], "status": "todo"}], "revision": 1}
\.

COPY public.threads (account_id, plan_id, id, number, revision, quote, anchor, resolved) FROM stdin;
72841dc2-034a-45f9-816f-5696cb115a4e	9e0277fa-a2eb-434c-8458-80e2f10ac460	f6199395-b8b0-4407-81f2-5274150324ee	1	1		{}	f
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	7660cd25-e622-469d-a7bd-ade0e20db655	1	1	Retry twice	{"passage": "Retrytwice", "contexts": [{"after": ".Seesrc/order.go:3-5.Totalsarewholecents."}, {}, {"after": ".Seesrc/order.go:3-5.Totalsarewholecents."}, {}, {"after": ".Seesrc/orde"}, {}]}	f
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	84040208-88e5-4b81-b330-9b70927ff4ca	3	2	the refund's rules	{"passage": "therefund\\"srules", "contexts": [{"after": "-[]Subtractrefundsinsrc/order.go:4(edit)-[]Tellthebank-[]Writeam", "before": "àvu.##Steps-[x]Agreeonthelimits-[]Createsrc/refund.go(new),with"}, {"before": "àvu.##Steps-[x]Agreeonthelimits-[]Createsrc/refund.go(new),with"}, {"after": "-[]Subtractrefundsinsrc/order.go:4(edit)-[]Tellthebank-[]Writeam"}, {"before": "go(new),with"}, {"after": "-[]Subtractr"}, {}]}	f
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	c633236b-a28a-42a7-ba84-7f16d4639657	4	3	src/order.go:4	{"passage": "src/order.go:4", "contexts": [{"after": "(edit)-[]Tellthebank-[]Writeamanual-[]AnnounceitThatisall.Totals", "before": "reatesrc/refund.go(new),withtherefund\\"srules-[]Subtractrefundsin"}, {"before": "reatesrc/refund.go(new),withtherefund\\"srules-[]Subtractrefundsin"}, {"after": "(edit)-[]Tellthebank-[]Writeamanual-[]AnnounceitThatisall.Totals"}, {"before": "actrefundsin"}, {"after": "(edit)-[]Tel"}, {}]}	f
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	efb43815-7d3c-4b6c-b0e7-2c8e68a2249a	5	3	Cards only	{"passage": "Cardsonly", "contexts": [{"after": ".Nofees.", "before": "hebank-[]Writeamanual-[]AnnounceitThatisall.Totalsarewholecents."}, {"before": "hebank-[]Writeamanual-[]AnnounceitThatisall.Totalsarewholecents."}, {"after": ".Nofees."}, {"before": "ewholecents."}, {"after": ".Nofees."}, {}]}	f
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	a8a5e74f-fa37-4008-887d-f929d9f29ac0	6	3		{}	f
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	03766845-041e-4724-a2ed-3ecbe958085c	7	3	Tell the bank	{"passage": "Tellthebank", "contexts": [{"after": "-[]Writeamanual-[]AnnounceitThatisall.Totalsarewholecents.Cardso", "before": ",withtherefund\\"srules-[]Subtractrefundsinsrc/order.go:4(edit)-[]"}, {"before": ",withtherefund\\"srules-[]Subtractrefundsinsrc/order.go:4(edit)-[]"}, {"after": "-[]Writeamanual-[]AnnounceitThatisall.Totalsarewholecents.Cardso"}, {"before": "o:4(edit)-[]"}, {"after": "-[]Writeaman"}, {}]}	t
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	9af30f53-f6e1-4571-b49a-f564d2da4c7c	1	1	src/order.go:4	{"passage": "src/order.go:4", "contexts": [{"before": "-[]Change"}, {"before": "-[]Change"}, {}, {"before": "-[]Change"}, {}, {}]}	f
37c1f4fa-c9fd-40bf-b391-11e322894143	ba42ca2c-f41e-4cf2-a81d-871eb70151a8	9af30f53-f6e1-4571-b49a-f564d2da4c7c	1	1	src/order.go:4	{"passage": "src/order.go:4", "contexts": [{"after": "(editedsince3abdf83)", "before": "-[]Change"}, {"before": "-[]Change"}, {"after": "(editedsince3abdf83)"}, {"before": "-[]Change"}, {"after": "(editedsince"}, {}]}	f
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	70671326-c482-49ea-89ba-8141b481f25a	8	3		{}	f
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	759d73fe-3ec5-44c4-b62d-c66677d13e3e	1	1		{}	f
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	847232df-0a2d-4fbe-8ea4-da12de857580	2	1		{}	f
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	3513f4e3-fee2-4b15-93a6-5b45b5dc0de0	3	1		{}	f
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	945572b4-34ee-4ec6-9849-a39064c6f418	4	1		{}	f
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	86824ae5-68ce-4a88-8d26-fb79bb8f0efe	5	1		{}	f
\.

COPY public.tickets (hash, kind, holder, account_id, return_to, via_host, pending, expires_at) FROM stdin;
\\xae86e895871a22fb77379beaca455df610bad180081451ee1717c7210fb91b1d	link	\\x	37c1f4fa-c9fd-40bf-b391-11e322894143	/	f	\N	2100-01-01 00:00:00+00
\\xd009f7cbd64984dca9fa0f3ce53571606c9a6d0aa5cad847b4aa5578e8f3576a	state	\\x4fbd3f302cca9479a283c936330470ffef64f2f097041549f187981fe84a4654	\N	/	f	\N	2100-01-01 00:00:00+00
\\xf5c54ad31b2772e7761620871514c2bea192c4339190cdc1679d6907fac40c9b	connect	\\x2741234ddca346a69e095a0b4c645fa2	2741234d-dca3-46a6-9e09-5a0b4c645fa2	/	f	\N	2100-01-01 00:00:00+00
\.

COPY public.token_usage (account_id, day, tokens) FROM stdin;
72841dc2-034a-45f9-816f-5696cb115a4e	2026-12-25	440
72841dc2-034a-45f9-816f-5696cb115a4e	2026-12-30	220
e0f1c8c8-bd93-4cdb-80a3-532953f983f9	2026-12-30	220
37c1f4fa-c9fd-40bf-b391-11e322894143	2026-12-30	651
\.

COPY public.turns (account_id, plan_id, id, number, status, reason, message, request_key, request_digest, after_event, epoch, held, due_at, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, created_at, started_at, ended_at, starter_account, starter_login, used_checkout, stopped_text) FROM stdin;
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	16628f57-d78b-4f26-8948-5319383f1e95	1	completed		Plan it	\N	\N	0	1	t	2026-12-25 21:18:48.581504+00	300	30	0	0	2026-12-25 21:18:40.565364+00	2026-12-25 21:18:40.581504+00	2026-12-25 21:18:40.698744+00	\N		f	\\x
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	88eda983-42f9-448a-864f-fe1c220793fa	2	completed		Anything else?	\N	\N	10	1	t	2026-12-25 21:18:48.727704+00	100	10	0	0	2026-12-25 21:18:40.720433+00	2026-12-25 21:18:40.727704+00	2026-12-25 21:18:40.738001+00	\N		f	\\x
53e34af1-f05a-4f73-a7ca-774791b0b8c2	f44a4334-efe1-4689-9d5f-d50d2fe74a8f	c0f88c32-2492-48de-9652-e32ceaf72316	10	queued		Go on	\N	\N	8	0	f	2026-12-30 04:50:17.780244+00	0	0	0	0	2026-12-30 04:50:09.780244+00	\N	\N	\N	joan	f	\\x
72841dc2-034a-45f9-816f-5696cb115a4e	3c29cb62-1c35-4fd6-b0fc-934446aefae9	8e89999d-c3f9-4ba0-ac95-1ea1a4022d6b	3	completed		What is on my disk?	\N	\N	13	1	t	2026-12-30 04:50:13.741604+00	200	20	0	0	2026-12-30 04:50:05.732685+00	2026-12-30 04:50:05.741604+00	2026-12-30 04:50:05.779288+00	\N		f	\\x
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	f00c1fda-7b22-467f-889c-6042a5d96b73	4	completed		Plan refunds	\N	\N	0	1	t	2026-12-30 04:50:13.816316+00	300	30	0	0	2026-12-30 04:50:05.804967+00	2026-12-30 04:50:05.816316+00	2026-12-30 04:50:05.864611+00	\N	hedy	f	\\x
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	a0c8a813-7178-4af5-b394-3d26b78a5559	5	completed		And my working tree?	\N	\N	11	1	t	2026-12-30 04:50:13.906906+00	200	20	0	0	2026-12-30 04:50:05.903945+00	2026-12-30 04:50:05.906906+00	2026-12-30 04:50:05.927901+00	\N	hedy	t	\\x
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	c836f867-9360-427b-b751-8a63675a6f3e	7	completed		Address the comments	\N	\N	43	1	t	2026-12-30 04:50:14.594858+00	200	20	0	0	2026-12-30 04:50:06.590956+00	2026-12-30 04:50:06.594858+00	2026-12-30 04:50:06.612827+00	e0f1c8c8-bd93-4cdb-80a3-532953f983f9	grace	f	\\x
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	700244fa-e40a-4670-bfff-1983263df988	6	completed		Is it complete?	\N	\N	26	1	t	2026-12-30 04:50:14.002153+00	100	10	0	0	2026-12-30 04:50:05.997579+00	2026-12-30 04:50:06.002153+00	2026-12-30 04:50:06.012436+00	731fb45c-e656-4296-9503-a5796bd28c05	ghost	f	\\x
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	16e8c43d-e211-477d-8635-5a9ea53256ef	8	failed	model-rejected	Fail	\N	\N	3	1	t	2026-12-30 04:50:15.15522+00	0	0	0	0	2026-12-30 04:50:07.151969+00	2026-12-30 04:50:07.15522+00	2026-12-30 04:50:07.161342+00	\N	hedy	f	\\x
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	e490f61d-7095-49af-9843-e44bd615708e	9	cancelled		Think	think	\\x7ed41c126536ea7504205af2d972ac72fcdd67b9a86564261327f8e80cd7da5c	5	1	t	2026-12-30 04:50:15.167471+00	100	1	0	0	2026-12-30 04:50:07.164328+00	2026-12-30 04:50:07.167471+00	2026-12-30 04:50:07.174455+00	\N	hedy	f	\\x48616c6620612074686f75
\.

COPY public.watched_paths (account_id, plan_id, revision, paths) FROM stdin;
37c1f4fa-c9fd-40bf-b391-11e322894143	3f87b917-7160-4339-a3fd-8ee7f84acca6	1	{src/order.go}
72841dc2-034a-45f9-816f-5696cb115a4e	9e0277fa-a2eb-434c-8458-80e2f10ac460	1	{src/order.go}
37c1f4fa-c9fd-40bf-b391-11e322894143	89be3b4a-30de-4a64-8660-8e49ec93aed7	2	{}
37c1f4fa-c9fd-40bf-b391-11e322894143	6a146210-a3a2-49a6-a89c-4ae831168ed6	1	{README.md,src/order.go}
37c1f4fa-c9fd-40bf-b391-11e322894143	056b3a28-50e0-4f54-91d6-9dd02668b1f6	3	{}
37c1f4fa-c9fd-40bf-b391-11e322894143	7f295374-1e2b-417c-84bf-2cb2eb008785	3	{README.md,src/order.go}
\.

COPY public.webhooks (account_id, id, events, format, sealed, created_at) FROM stdin;
37c1f4fa-c9fd-40bf-b391-11e322894143	cc46342d-d74d-44d0-9a83-6c288f7a0161	{turn.ended,comment.created,review.submitted,plan.status-changed,plan.stale}	json	\\x01c6193b52ab8b69bf67286f1498e5c110ab6643ef27269255b9449bb6162ff012cf9dcf426f163f085cf108bdd44ea1953b4c1bec6a285a6ee1c95e586989065a8b6af5146a2654c8af6c1bfc77bda6e4cdfc4e3252bdb592845c17afddaed141f263bf9366a4b878c57172064c95ace13c6877e3d931a391d64a9f4d7b14b83948c4fe414017a6f3	2026-12-30 04:50:05.715903+00
37c1f4fa-c9fd-40bf-b391-11e322894143	d954f3ba-c061-45f4-815f-92b811bed37e	{review.submitted,plan.stale}	slack	\\x01c6193b520692a571643a6134cec4f00f65e73f79934ec200f31cee4dcb0762eff0e0b7fb4c9199a807bc29fbae5a470e6c21931ec674fee523b92d9128684a299a919bbabba56c6c9fb43aa48b029721776034836e832c0a825341ba9fc2191ed5efa5ff15c1f7f4b4b708b855304aafb4f2eb82dfedd4a4c428ff2d51f68087843019e8d522582762de635aaa	2026-12-30 04:50:05.722987+00
37c1f4fa-c9fd-40bf-b391-11e322894143	0592d936-d7a7-4115-b57f-fe5963a69a83	{plan.stale}	json	\\x01c6193b5226375a6ddfc8bc73b0f66c90dda8acc06d54465254f84bea748346ace3935cdc9d505c25c3900d079f97a404ae33874c6a31f6d60b4683bc98e19beab7b7940f8103e67c85a76057a7fdfc41ffa22c0330a7c8caa3bafb36a396648ef4a8bce2ad7c45b3b587b5db7348bbb181f104a00f01cedf22753310637ecf994f655b	2026-12-30 04:50:05.724319+00
53e34af1-f05a-4f73-a7ca-774791b0b8c2	5c3ddce9-d12a-49b4-a302-57eddd802720	{comment.created}	json	\\x01c6193b526594ce4d38fe1763f9eb3ad9d60b99974821402b681106a2e39a0355ed1b71813df967ad0d84aa47ab14f0765eb86d9ab78b0cfc58c5fddcb2ece918c42174e4955929101c77d1c8ae2183476b3393b57848210ecf1e0929e9eced302f35d4798447ae1b3e662b9d544cabf0174c15b8de391956c95f1dd414b2844bed3fa9	2026-12-30 04:50:08.811733+00
\.

SELECT pg_catalog.setval('public.goose_db_version_id_seq', 17, true);

SELECT pg_catalog.setval('public.messages_id_seq', 30, true);

SELECT pg_catalog.setval('public.reads_id_seq', 14, true);

SELECT pg_catalog.setval('public.river_job_id_seq', 11, true);

SELECT pg_catalog.setval('public.river_notification_id_seq', 1, false);

SELECT pg_catalog.setval('public.turns_number_seq', 10, true);

ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT accounts_issuer_subject_key UNIQUE (issuer, subject);

ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_hash_key UNIQUE (hash);

ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.citations
    ADD CONSTRAINT citations_pkey PRIMARY KEY (account_id, plan_id);

ALTER TABLE ONLY public.comments
    ADD CONSTRAINT comments_pkey PRIMARY KEY (account_id, plan_id, id);

ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (account_id, id);

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (account_id, plan_id, id);

ALTER TABLE ONLY public.github_connections
    ADD CONSTRAINT github_connections_pkey PRIMARY KEY (account_id);

ALTER TABLE ONLY public.goose_db_version
    ADD CONSTRAINT goose_db_version_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.guests
    ADD CONSTRAINT guests_pkey PRIMARY KEY (account_id, plan_id, guest_account);

ALTER TABLE ONLY public.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (account_id, plan_id, id);

ALTER TABLE ONLY public.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (account_id, plan_id, id);

ALTER TABLE ONLY public.oauth_clients
    ADD CONSTRAINT oauth_clients_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.oauth_grants
    ADD CONSTRAINT oauth_grants_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.oauth_tokens
    ADD CONSTRAINT oauth_tokens_pkey PRIMARY KEY (hash);

ALTER TABLE ONLY public.people
    ADD CONSTRAINT people_pkey PRIMARY KEY (account_id, plan_id, github_user);

ALTER TABLE ONLY public.plans
    ADD CONSTRAINT plans_pkey PRIMARY KEY (account_id, id);

ALTER TABLE ONLY public.pushes
    ADD CONSTRAINT pushes_pkey PRIMARY KEY (repository_id);

ALTER TABLE ONLY public.reads
    ADD CONSTRAINT reads_pkey PRIMARY KEY (account_id, plan_id, id);

ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT reviews_pkey PRIMARY KEY (account_id, plan_id, id);

ALTER TABLE ONLY public.revisions
    ADD CONSTRAINT revisions_pkey PRIMARY KEY (account_id, plan_id, number);

ALTER TABLE ONLY public.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);

ALTER TABLE ONLY public.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);

ALTER TABLE ONLY public.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);

ALTER TABLE ONLY public.served_lines
    ADD CONSTRAINT served_lines_pkey PRIMARY KEY (account_id, plan_id, path_digest);

ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (hash);

ALTER TABLE ONLY public.steps
    ADD CONSTRAINT steps_pkey PRIMARY KEY (account_id, plan_id);

ALTER TABLE ONLY public.threads
    ADD CONSTRAINT threads_account_id_plan_id_number_key UNIQUE (account_id, plan_id, number);

ALTER TABLE ONLY public.threads
    ADD CONSTRAINT threads_pkey PRIMARY KEY (account_id, plan_id, id);

ALTER TABLE ONLY public.tickets
    ADD CONSTRAINT tickets_pkey PRIMARY KEY (hash);

ALTER TABLE ONLY public.token_usage
    ADD CONSTRAINT token_usage_pkey PRIMARY KEY (account_id, day);

ALTER TABLE ONLY public.turns
    ADD CONSTRAINT turns_pkey PRIMARY KEY (account_id, plan_id, id);

ALTER TABLE ONLY public.watched_paths
    ADD CONSTRAINT watched_paths_pkey PRIMARY KEY (account_id, plan_id);

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (account_id, id);

CREATE INDEX api_keys_account_id_idx ON public.api_keys USING btree (account_id);

CREATE INDEX comments_account_id_plan_id_thread_id_idx ON public.comments USING btree (account_id, plan_id, thread_id);

CREATE INDEX comments_author_account_created_at_idx ON public.comments USING btree (author_account, created_at);

CREATE INDEX deliveries_account_id_plan_id_idx ON public.deliveries USING btree (account_id, plan_id);

CREATE INDEX deliveries_account_id_webhook_id_created_at_idx ON public.deliveries USING btree (account_id, webhook_id, created_at);

CREATE INDEX deliveries_created_at_idx ON public.deliveries USING btree (created_at);

CREATE INDEX deliveries_due_at_idx ON public.deliveries USING btree (due_at) WHERE (state = 'pending'::text);

CREATE INDEX events_by_age ON public.events USING btree (created_at);

CREATE INDEX github_connections_github_user_id_idx ON public.github_connections USING btree (github_user_id);

CREATE INDEX guests_guest_account_idx ON public.guests USING btree (guest_account);

CREATE INDEX notifications_actor_account_idx ON public.notifications USING btree (actor_account);

CREATE INDEX notifications_created_at_idx ON public.notifications USING btree (created_at);

CREATE INDEX notifications_recipient_account_created_at_idx ON public.notifications USING btree (recipient_account, created_at);

CREATE INDEX notifications_recipient_user_created_at_idx ON public.notifications USING btree (recipient_user, created_at);

CREATE INDEX oauth_clients_keep_until_idx ON public.oauth_clients USING btree (keep_until);

CREATE INDEX oauth_grants_account_id_idx ON public.oauth_grants USING btree (account_id);

CREATE INDEX oauth_grants_client_id_idx ON public.oauth_grants USING btree (client_id);

CREATE INDEX oauth_tokens_expires_at_idx ON public.oauth_tokens USING btree (expires_at);

CREATE INDEX oauth_tokens_grant_id_idx ON public.oauth_tokens USING btree (grant_id);

CREATE INDEX people_github_user_repository_id_idx ON public.people USING btree (github_user, repository_id);

CREATE INDEX plans_by_audience ON public.plans USING btree (repository_id, audience) WHERE (audience <> 'private'::text);

CREATE INDEX plans_by_commit ON public.plans USING btree (repository_id, commit_id);

CREATE INDEX plans_by_predecessor ON public.plans USING btree (account_id, predecessor_id) WHERE (predecessor_id IS NOT NULL);

CREATE UNIQUE INDEX plans_by_request ON public.plans USING btree (account_id, request_key) WHERE (request_key IS NOT NULL);

CREATE INDEX plans_by_update ON public.plans USING btree (account_id, updated_at DESC, id DESC);

CREATE UNIQUE INDEX plans_shared ON public.plans USING btree (id) WHERE shared;

CREATE INDEX reads_by_age ON public.reads USING btree (created_at);

CREATE INDEX reviews_account_id_plan_id_created_at_idx ON public.reviews USING btree (account_id, plan_id, created_at);

CREATE INDEX reviews_author_account_created_at_idx ON public.reviews USING btree (author_account, created_at);

CREATE UNIQUE INDEX revisions_by_origin ON public.revisions USING btree (account_id, plan_id, origin) WHERE (origin IS NOT NULL);

CREATE INDEX river_job_args_index ON public.river_job USING gin (args);

CREATE INDEX river_job_kind ON public.river_job USING btree (kind);

CREATE INDEX river_job_metadata_index ON public.river_job USING gin (metadata);

CREATE INDEX river_job_prioritized_fetching_index ON public.river_job USING btree (state, queue, priority, scheduled_at, id);

CREATE INDEX river_job_state_and_finalized_at_index ON public.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);

CREATE UNIQUE INDEX river_job_unique_idx ON public.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND public.river_job_state_in_bitmask(unique_states, state));

CREATE INDEX river_notification_created_at_idx ON public.river_notification USING btree (created_at);

CREATE INDEX river_notification_topic_id_idx ON public.river_notification USING btree (topic, id);

CREATE INDEX sessions_account_id_idx ON public.sessions USING btree (account_id);

CREATE INDEX sessions_expires_at_idx ON public.sessions USING btree (expires_at);

CREATE INDEX tickets_account_id_idx ON public.tickets USING btree (account_id);

CREATE INDEX tickets_expires_at_idx ON public.tickets USING btree (expires_at);

CREATE UNIQUE INDEX turns_by_request ON public.turns USING btree (account_id, plan_id, request_key) WHERE (request_key IS NOT NULL);

CREATE INDEX turns_by_starter ON public.turns USING btree (starter_account) WHERE (ended_at IS NULL);

CREATE INDEX turns_due ON public.turns USING btree (due_at) WHERE (ended_at IS NULL);

CREATE UNIQUE INDEX turns_one_at_a_time ON public.turns USING btree (account_id, plan_id) WHERE (ended_at IS NULL);

CREATE TRIGGER pin_never_changes BEFORE UPDATE OF account_id, repository_id, commit_id ON public.plans FOR EACH ROW EXECUTE FUNCTION public.refuse_repinning();

CREATE TRIGGER stored_bytes AFTER INSERT OR DELETE OR UPDATE OF body ON public.comments FOR EACH ROW EXECUTE FUNCTION public.count_stored_bytes();

CREATE TRIGGER stored_bytes AFTER INSERT ON public.messages FOR EACH ROW EXECUTE FUNCTION public.count_stored_bytes();

CREATE TRIGGER stored_bytes AFTER INSERT ON public.reviews FOR EACH ROW EXECUTE FUNCTION public.count_stored_bytes();

CREATE TRIGGER stored_bytes AFTER INSERT ON public.revisions FOR EACH ROW EXECUTE FUNCTION public.count_stored_bytes();

CREATE TRIGGER stored_bytes AFTER INSERT ON public.turns FOR EACH ROW EXECUTE FUNCTION public.count_stored_bytes();

ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.citations
    ADD CONSTRAINT citations_account_id_plan_id_fkey FOREIGN KEY (account_id, plan_id) REFERENCES public.plans(account_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.comments
    ADD CONSTRAINT comments_account_id_plan_id_thread_id_fkey FOREIGN KEY (account_id, plan_id, thread_id) REFERENCES public.threads(account_id, plan_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.comments
    ADD CONSTRAINT comments_author_account_fkey FOREIGN KEY (author_account) REFERENCES public.accounts(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_account_id_plan_id_fkey FOREIGN KEY (account_id, plan_id) REFERENCES public.plans(account_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_account_id_webhook_id_fkey FOREIGN KEY (account_id, webhook_id) REFERENCES public.webhooks(account_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_account_id_plan_id_fkey FOREIGN KEY (account_id, plan_id) REFERENCES public.plans(account_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.github_connections
    ADD CONSTRAINT github_connections_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.guests
    ADD CONSTRAINT guests_account_id_plan_id_fkey FOREIGN KEY (account_id, plan_id) REFERENCES public.plans(account_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.guests
    ADD CONSTRAINT guests_guest_account_fkey FOREIGN KEY (guest_account) REFERENCES public.accounts(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.messages
    ADD CONSTRAINT messages_account_id_plan_id_fkey FOREIGN KEY (account_id, plan_id) REFERENCES public.plans(account_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.notifications
    ADD CONSTRAINT notifications_account_id_plan_id_fkey FOREIGN KEY (account_id, plan_id) REFERENCES public.plans(account_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.notifications
    ADD CONSTRAINT notifications_actor_account_fkey FOREIGN KEY (actor_account) REFERENCES public.accounts(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.notifications
    ADD CONSTRAINT notifications_recipient_account_fkey FOREIGN KEY (recipient_account) REFERENCES public.accounts(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.oauth_grants
    ADD CONSTRAINT oauth_grants_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.oauth_grants
    ADD CONSTRAINT oauth_grants_client_id_fkey FOREIGN KEY (client_id) REFERENCES public.oauth_clients(id);

ALTER TABLE ONLY public.oauth_tokens
    ADD CONSTRAINT oauth_tokens_grant_id_fkey FOREIGN KEY (grant_id) REFERENCES public.oauth_grants(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.people
    ADD CONSTRAINT people_account_id_plan_id_fkey FOREIGN KEY (account_id, plan_id) REFERENCES public.plans(account_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.plans
    ADD CONSTRAINT plans_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.reads
    ADD CONSTRAINT reads_account_id_plan_id_fkey FOREIGN KEY (account_id, plan_id) REFERENCES public.plans(account_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT reviews_account_id_plan_id_fkey FOREIGN KEY (account_id, plan_id) REFERENCES public.plans(account_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT reviews_author_account_fkey FOREIGN KEY (author_account) REFERENCES public.accounts(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.revisions
    ADD CONSTRAINT revisions_account_id_plan_id_fkey FOREIGN KEY (account_id, plan_id) REFERENCES public.plans(account_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.served_lines
    ADD CONSTRAINT served_lines_account_id_plan_id_fkey FOREIGN KEY (account_id, plan_id) REFERENCES public.plans(account_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.steps
    ADD CONSTRAINT steps_account_id_plan_id_fkey FOREIGN KEY (account_id, plan_id) REFERENCES public.plans(account_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.threads
    ADD CONSTRAINT threads_account_id_plan_id_fkey FOREIGN KEY (account_id, plan_id) REFERENCES public.plans(account_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.tickets
    ADD CONSTRAINT tickets_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.token_usage
    ADD CONSTRAINT token_usage_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.turns
    ADD CONSTRAINT turns_account_id_plan_id_fkey FOREIGN KEY (account_id, plan_id) REFERENCES public.plans(account_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.watched_paths
    ADD CONSTRAINT watched_paths_account_id_plan_id_fkey FOREIGN KEY (account_id, plan_id) REFERENCES public.plans(account_id, id) ON DELETE CASCADE;

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_account_id_fkey FOREIGN KEY (account_id) REFERENCES public.accounts(id) ON DELETE CASCADE;

ALTER TABLE public.accounts ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.api_keys ENABLE ROW LEVEL SECURITY;

CREATE POLICY author ON public.comments FOR SELECT USING ((author_account = public.current_account()));

CREATE POLICY author ON public.reviews FOR SELECT USING ((author_account = public.current_account()));

ALTER TABLE public.citations ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.comments ENABLE ROW LEVEL SECURITY;

CREATE POLICY credential ON public.accounts FOR SELECT USING ((public.current_lookup() = 'credential'::text));

CREATE POLICY credential ON public.api_keys USING ((public.current_lookup() = 'credential'::text));

CREATE POLICY credential ON public.oauth_grants USING ((public.current_lookup() = 'credential'::text));

CREATE POLICY credential ON public.oauth_tokens USING ((public.current_lookup() = 'credential'::text));

CREATE POLICY credential ON public.sessions USING ((public.current_lookup() = 'credential'::text));

CREATE POLICY credential ON public.tickets USING ((public.current_lookup() = 'credential'::text));

ALTER TABLE public.deliveries ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.events ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.github_connections ENABLE ROW LEVEL SECURITY;

CREATE POLICY guest ON public.guests FOR SELECT USING ((guest_account = public.current_account()));

ALTER TABLE public.guests ENABLE ROW LEVEL SECURITY;

CREATE POLICY identity ON public.accounts USING ((public.current_lookup() = 'identity'::text));

ALTER TABLE public.messages ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.notifications ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.oauth_grants ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.oauth_tokens ENABLE ROW LEVEL SECURITY;

CREATE POLICY outbox_select ON public.deliveries FOR SELECT USING ((public.current_lookup() = ANY (ARRAY['outbox'::text, 'sweep'::text])));

CREATE POLICY outbox_update ON public.deliveries FOR UPDATE USING (((public.current_lookup() = 'outbox'::text) AND (state = 'pending'::text)));

ALTER TABLE public.people ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.plans ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.reads ENABLE ROW LEVEL SECURITY;

CREATE POLICY recipient ON public.notifications FOR SELECT USING (((recipient_account = public.current_account()) OR (recipient_user = ( SELECT c.github_user_id
   FROM public.github_connections c
  WHERE (c.account_id = public.current_account())))));

CREATE POLICY recipient_update ON public.notifications FOR UPDATE USING (((recipient_account = public.current_account()) OR (recipient_user = ( SELECT c.github_user_id
   FROM public.github_connections c
  WHERE (c.account_id = public.current_account())))));

ALTER TABLE public.reviews ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.revisions ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.served_lines ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.sessions ENABLE ROW LEVEL SECURITY;

CREATE POLICY shared ON public.guests FOR SELECT USING ((public.current_lookup() = 'shared'::text));

CREATE POLICY shared ON public.people FOR SELECT USING ((public.current_lookup() = 'shared'::text));

CREATE POLICY shared ON public.plans FOR SELECT USING (((public.current_lookup() = 'shared'::text) AND shared));

CREATE POLICY shared ON public.revisions FOR SELECT USING ((public.current_lookup() = 'shared'::text));

CREATE POLICY starter ON public.turns FOR SELECT USING ((starter_account = public.current_account()));

ALTER TABLE public.steps ENABLE ROW LEVEL SECURITY;

CREATE POLICY sweep ON public.plans FOR SELECT USING ((public.current_lookup() = 'sweep'::text));

CREATE POLICY sweep_delete ON public.deliveries FOR DELETE USING (((public.current_lookup() = 'sweep'::text) AND (created_at < (now() - '1 day'::interval))));

CREATE POLICY sweep_delete ON public.events FOR DELETE USING ((public.current_lookup() = 'sweep'::text));

CREATE POLICY sweep_delete ON public.notifications FOR DELETE USING ((public.current_lookup() = 'sweep'::text));

CREATE POLICY sweep_delete ON public.oauth_grants FOR DELETE USING ((public.current_lookup() = 'sweep'::text));

CREATE POLICY sweep_delete ON public.oauth_tokens FOR DELETE USING (((public.current_lookup() = 'sweep'::text) AND (expires_at < now())));

CREATE POLICY sweep_delete ON public.reads FOR DELETE USING ((public.current_lookup() = 'sweep'::text));

CREATE POLICY sweep_delete ON public.sessions FOR DELETE USING (((public.current_lookup() = 'sweep'::text) AND (expires_at < now())));

CREATE POLICY sweep_delete ON public.tickets FOR DELETE USING (((public.current_lookup() = 'sweep'::text) AND (expires_at < now())));

CREATE POLICY sweep_lock ON public.events FOR UPDATE USING ((public.current_lookup() = 'sweep'::text)) WITH CHECK (false);

CREATE POLICY sweep_lock ON public.reads FOR UPDATE USING ((public.current_lookup() = 'sweep'::text)) WITH CHECK (false);

CREATE POLICY sweep_select ON public.events FOR SELECT USING ((public.current_lookup() = 'sweep'::text));

CREATE POLICY sweep_select ON public.notifications FOR SELECT USING ((public.current_lookup() = 'sweep'::text));

CREATE POLICY sweep_select ON public.oauth_grants FOR SELECT USING ((public.current_lookup() = 'sweep'::text));

CREATE POLICY sweep_select ON public.oauth_tokens FOR SELECT USING ((public.current_lookup() = 'sweep'::text));

CREATE POLICY sweep_select ON public.reads FOR SELECT USING ((public.current_lookup() = 'sweep'::text));

CREATE POLICY sweep_select ON public.sessions FOR SELECT USING ((public.current_lookup() = 'sweep'::text));

CREATE POLICY sweep_select ON public.tickets FOR SELECT USING ((public.current_lookup() = 'sweep'::text));

CREATE POLICY sweep_select ON public.turns FOR SELECT USING ((public.current_lookup() = 'sweep'::text));

CREATE POLICY sweep_select ON public.webhooks FOR SELECT USING ((public.current_lookup() = 'sweep'::text));

CREATE POLICY sweep_update ON public.turns FOR UPDATE USING (((public.current_lookup() = 'sweep'::text) AND (ended_at IS NULL)));

CREATE POLICY tenant ON public.accounts USING ((id = public.current_account()));

CREATE POLICY tenant ON public.api_keys USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.citations USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.comments USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.deliveries USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.events USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.github_connections USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.guests USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.messages USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.notifications USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.oauth_grants USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.oauth_tokens USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.people USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.plans USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.reads USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.reviews USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.revisions USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.served_lines USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.sessions USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.steps USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.threads USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.tickets USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.token_usage USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.turns USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.watched_paths USING ((account_id = public.current_account()));

CREATE POLICY tenant ON public.webhooks USING ((account_id = public.current_account()));

ALTER TABLE public.threads ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.tickets ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.token_usage ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.turns ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.watched_paths ENABLE ROW LEVEL SECURITY;

CREATE POLICY webhook ON public.github_connections FOR SELECT USING ((public.current_lookup() = ANY (ARRAY['webhook'::text, 'sweep'::text])));

ALTER TABLE public.webhooks ENABLE ROW LEVEL SECURITY;
