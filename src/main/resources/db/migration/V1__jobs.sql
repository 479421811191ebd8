-- One schema serves SQLite and PostgreSQL. Times are microseconds since 1970; documents are JSON.

create table dataset (
    id           text primary key, -- sorts by time of creation
    owner        text not null,
    sha256       text not null,
    created_at   bigint not null,
    outline      text not null,
    charset      text not null,
    decimal_mark text,             -- where the upload named one
    content      bytea not null
);

create index dataset_by_owner on dataset (owner, id);

create table job (
    id              text primary key, -- sorts by time of creation
    owner           text not null,
    idempotency_key text,             -- the SHA-256 of the header
    fingerprint     text,             -- the SHA-256 of the request that came with that header
    dataset_id      text references dataset (id),
    kind            text not null,
    status          text not null,
    revision        bigint not null default 0,  -- grows with every change that a client can see
    lease           bigint not null default 0,  -- only the worker that holds this number may write
    lost_tries      integer not null default 0, -- runs that began and have not reported back
    created_at      bigint not null,
    started_at      bigint,
    finished_at     bigint,
    progress        text,
    result          text,
    problem         text,
    plots           text,
    request         text not null
);

create unique index job_by_idempotency_key on job (owner, idempotency_key) where idempotency_key is not null;
create index job_by_owner on job (owner, id);
create index job_by_status on job (status, owner, id);
create index job_by_end on job (finished_at) where finished_at is not null;
create index job_by_dataset on job (dataset_id) where dataset_id is not null;

create table job_file (
    job_id  text not null references job (id) on delete cascade,
    name    text not null,
    content bytea not null,
    primary key (job_id, name)
);

-- The queue, in the columns that db-scheduler expects.
create table scheduled_tasks (
    task_name            text not null,
    task_instance        text not null,
    task_data            bytea,
    execution_time       timestamp with time zone not null,
    picked               boolean not null,
    picked_by            text,
    last_success         timestamp with time zone,
    last_failure         timestamp with time zone,
    consecutive_failures integer,
    last_heartbeat       timestamp with time zone,
    version              bigint not null,
    primary key (task_name, task_instance)
);

create index scheduled_tasks_by_time on scheduled_tasks (execution_time);
