-- Times are milliseconds since 1970, and NULL where there is none.
-- A page is the address of a lesson, exercise, answer or notebook within a class, such as 'exercises/yax'.
-- The types are SQLite's, and postgres.go respells them.

CREATE TABLE site (
    id TEXT PRIMARY KEY
);
INSERT INTO site (id) VALUES ('$SITE');

CREATE TABLE users (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    login    TEXT NOT NULL,
    name     TEXT NOT NULL,
    role     TEXT NOT NULL,
    password TEXT NOT NULL DEFAULT '',
    subject  TEXT NOT NULL DEFAULT '',
    disabled BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE UNIQUE INDEX users_by_login ON users (login) WHERE login <> '';
CREATE UNIQUE INDEX users_by_subject ON users (subject) WHERE subject <> '';
INSERT INTO users (login, name, role) VALUES ('', 'Administrator', 'administrator');

CREATE TABLE sessions (
    token_hash BLOB PRIMARY KEY,
    user_id    BIGINT NOT NULL REFERENCES users (id),
    expires    BIGINT NOT NULL
);
CREATE INDEX sessions_by_user ON sessions (user_id);

CREATE TABLE invitations (
    token_hash BLOB PRIMARY KEY,
    user_id    BIGINT NOT NULL REFERENCES users (id),
    class_id   BIGINT NOT NULL, -- 0 for a link that replaces any password
    trusted    BOOLEAN NOT NULL, -- an administrator made it
    expires    BIGINT NOT NULL
);

CREATE TABLE classes (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    name      TEXT NOT NULL,
    workshop  BOOLEAN NOT NULL,
    zone      TEXT NOT NULL,
    track     TEXT NOT NULL,
    join_code TEXT NOT NULL
);
INSERT INTO classes (name, workshop, zone, track, join_code) VALUES ('First class', FALSE, 'UTC', '', '');

CREATE TABLE members (
    class_id   BIGINT NOT NULL REFERENCES classes (id),
    user_id    BIGINT NOT NULL REFERENCES users (id),
    role       TEXT NOT NULL,
    name       TEXT NOT NULL,
    student_id TEXT NOT NULL DEFAULT '',
    username   TEXT NOT NULL DEFAULT '',
    section    TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (class_id, user_id)
);
CREATE INDEX members_by_user ON members (user_id);
INSERT INTO members (class_id, user_id, role, name) VALUES (1, 1, 'instructor', 'Administrator');

-- An account with rows here enters only these classes. One with none enters all of its own.
CREATE TABLE admissions (
    user_id  BIGINT NOT NULL REFERENCES users (id),
    class_id BIGINT NOT NULL REFERENCES classes (id),
    PRIMARY KEY (user_id, class_id)
);

CREATE TABLE assignments (
    class_id      BIGINT NOT NULL REFERENCES classes (id),
    page          TEXT NOT NULL,
    withheld      BOOLEAN NOT NULL,
    released      BIGINT,
    due           BIGINT,
    late_days     INTEGER NOT NULL,
    late_percent  INTEGER NOT NULL,
    attempts      INTEGER NOT NULL,
    counts_last   BOOLEAN NOT NULL,
    hidden_checks TEXT NOT NULL,
    solution      TEXT NOT NULL,
    PRIMARY KEY (class_id, page)
);

CREATE TABLE extensions (
    class_id       BIGINT NOT NULL REFERENCES classes (id),
    page           TEXT NOT NULL,
    user_id        BIGINT NOT NULL REFERENCES users (id),
    due            BIGINT,
    extra_attempts INTEGER NOT NULL,
    PRIMARY KEY (class_id, page, user_id)
);
CREATE INDEX extensions_by_user ON extensions (user_id, class_id);
CREATE INDEX extensions_by_due ON extensions (class_id, page, due);

CREATE TABLE drafts (
    user_id   BIGINT NOT NULL REFERENCES users (id),
    page      TEXT NOT NULL,
    part      TEXT NOT NULL,
    source    TEXT NOT NULL,
    set_aside TEXT NOT NULL,
    version   BIGINT NOT NULL,
    saved     BIGINT NOT NULL,
    PRIMARY KEY (user_id, page, part)
);

CREATE TABLE revisions (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id BIGINT NOT NULL REFERENCES users (id),
    page    TEXT NOT NULL,
    part    TEXT NOT NULL,
    saved   BIGINT NOT NULL,
    source  TEXT NOT NULL
);
CREATE INDEX revisions_by_place ON revisions (user_id, page, part, id);

CREATE TABLE outputs (
    user_id    BIGINT NOT NULL REFERENCES users (id),
    page       TEXT NOT NULL,
    part       TEXT NOT NULL,
    transcript BLOB NOT NULL,
    PRIMARY KEY (user_id, page, part)
);

CREATE TABLE quiz_answers (
    user_id BIGINT NOT NULL REFERENCES users (id),
    page    TEXT NOT NULL,
    part    TEXT NOT NULL,
    choices TEXT NOT NULL,
    PRIMARY KEY (user_id, page, part)
);

CREATE TABLE notebooks (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id BIGINT NOT NULL REFERENCES users (id),
    title   TEXT NOT NULL,
    cells   TEXT NOT NULL,
    created BIGINT NOT NULL,
    binned  BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX notebooks_by_user ON notebooks (user_id);

CREATE TABLE submissions (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    class_id   BIGINT NOT NULL REFERENCES classes (id),
    page       TEXT NOT NULL,
    user_id    BIGINT NOT NULL REFERENCES users (id),
    trial      BOOLEAN NOT NULL,
    token      TEXT NOT NULL,
    received   BIGINT NOT NULL,
    seed       BIGINT NOT NULL,
    marking_id BIGINT, -- the one in force
    regraded   BIGINT,
    former     DOUBLE PRECISION,
    source     TEXT NOT NULL
);
CREATE INDEX submissions_by_page ON submissions (class_id, page, user_id, id);
CREATE INDEX submissions_by_user ON submissions (user_id, class_id, id);

CREATE TABLE regrades (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    class_id BIGINT NOT NULL REFERENCES classes (id),
    page     TEXT NOT NULL,
    started  BIGINT NOT NULL,
    outcome  TEXT NOT NULL
);

-- A marking is a job until its state is 'done', and then its result.
CREATE TABLE markings (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    submission_id BIGINT NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
    regrade_id    BIGINT REFERENCES regrades (id),
    state         TEXT NOT NULL,
    turn          BIGINT NOT NULL, -- the queue's order
    not_before    BIGINT NOT NULL DEFAULT 0, -- the end of a lease, or of a pause before a retry
    claims        INTEGER NOT NULL DEFAULT 0,
    failures      INTEGER NOT NULL DEFAULT 0,
    losses        INTEGER NOT NULL DEFAULT 0, -- workers that died under it
    failure       TEXT NOT NULL DEFAULT '',
    version       TEXT NOT NULL DEFAULT '',
    score         DOUBLE PRECISION,
    visible_score DOUBLE PRECISION,
    report        BLOB
);
CREATE INDEX markings_by_submission ON markings (submission_id);
CREATE INDEX markings_by_regrade ON markings (regrade_id) WHERE regrade_id IS NOT NULL;
CREATE INDEX markings_unfinished ON markings (state, turn) WHERE state <> 'done';

-- score, late and pending follow from the tables above, and are rewritten with every change to them.
CREATE TABLE grades (
    class_id BIGINT NOT NULL REFERENCES classes (id),
    page     TEXT NOT NULL,
    user_id  BIGINT NOT NULL REFERENCES users (id),
    score    DOUBLE PRECISION,
    late     BOOLEAN NOT NULL DEFAULT FALSE,
    pending  BOOLEAN NOT NULL DEFAULT FALSE,
    override DOUBLE PRECISION,
    comment  TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (class_id, page, user_id)
) WITHOUT ROWID;
CREATE INDEX grades_by_user ON grades (user_id, class_id);

CREATE TABLE changes (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    class_id   BIGINT NOT NULL REFERENCES classes (id),
    page       TEXT NOT NULL,
    student_id BIGINT NOT NULL, -- 0 for the whole class
    author_id  BIGINT NOT NULL REFERENCES users (id),
    made       BIGINT NOT NULL,
    what       TEXT NOT NULL
);
CREATE INDEX changes_by_class ON changes (class_id, id);

CREATE TABLE questions (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    class_id   BIGINT NOT NULL REFERENCES classes (id),
    user_id    BIGINT NOT NULL REFERENCES users (id),
    page       TEXT NOT NULL,
    part       TEXT NOT NULL,
    private    BOOLEAN NOT NULL,
    answered   BOOLEAN NOT NULL DEFAULT FALSE,
    asked      BIGINT NOT NULL,
    title      TEXT NOT NULL,
    body       TEXT NOT NULL,
    code       TEXT NOT NULL,
    transcript BLOB
);
CREATE INDEX questions_by_class ON questions (class_id, id);

CREATE TABLE replies (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    question_id BIGINT NOT NULL REFERENCES questions (id),
    user_id     BIGINT NOT NULL REFERENCES users (id),
    staff       BOOLEAN NOT NULL,
    written     BIGINT NOT NULL,
    body        TEXT NOT NULL
);
CREATE INDEX replies_by_question ON replies (question_id, id);

CREATE TABLE entries (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    class_id BIGINT NOT NULL REFERENCES classes (id),
    page     TEXT NOT NULL,
    finding  TEXT NOT NULL,
    title    TEXT NOT NULL,
    body     TEXT NOT NULL
);
CREATE INDEX entries_by_class ON entries (class_id);

CREATE TABLE activity (
    class_id BIGINT NOT NULL REFERENCES classes (id),
    user_id  BIGINT NOT NULL REFERENCES users (id),
    page     TEXT NOT NULL,
    part     TEXT NOT NULL,
    failures INTEGER NOT NULL,
    since    BIGINT NOT NULL,
    latest   BIGINT NOT NULL,
    message  TEXT NOT NULL,
    PRIMARY KEY (class_id, user_id, page, part)
);

CREATE TABLE findings (
    class_id BIGINT NOT NULL REFERENCES classes (id),
    user_id  BIGINT NOT NULL REFERENCES users (id),
    kind     TEXT NOT NULL,
    latest   BIGINT NOT NULL,
    message  TEXT NOT NULL,
    PRIMARY KEY (class_id, user_id, kind)
);

-- The server whose runner has what a page's cells last defined. It is used only where servers share the database.
CREATE TABLE holds (
    user_id BIGINT NOT NULL REFERENCES users (id),
    page    TEXT NOT NULL,
    server  TEXT NOT NULL,
    stops   BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (user_id, page)
);

-- What has been used of each allowance. A row means nothing once its time has come.
CREATE TABLE turns (
    key_hash BLOB PRIMARY KEY,
    restored BIGINT NOT NULL -- when all the turns are back
);
CREATE INDEX turns_by_time ON turns (restored);
