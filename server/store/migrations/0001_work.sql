-- +goose Up
CREATE TABLE site (
    id TEXT PRIMARY KEY
);
INSERT INTO site (id) VALUES (lower(hex(randomblob(4))));

CREATE TABLE users (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL
);
INSERT INTO users (id, name) VALUES (1, 'owner');

CREATE TABLE sessions (
    token_hash BLOB PRIMARY KEY,
    user_id    INTEGER NOT NULL REFERENCES users (id),
    expires_at INTEGER NOT NULL
);

CREATE TABLE drafts (
    user_id   INTEGER NOT NULL REFERENCES users (id),
    page      TEXT NOT NULL,
    part      TEXT NOT NULL,
    source    TEXT NOT NULL,
    set_aside TEXT NOT NULL,
    version   INTEGER NOT NULL,
    PRIMARY KEY (user_id, page, part)
);

CREATE TABLE outputs (
    user_id    INTEGER NOT NULL REFERENCES users (id),
    page       TEXT NOT NULL,
    part       TEXT NOT NULL,
    transcript BLOB NOT NULL,
    PRIMARY KEY (user_id, page, part)
);

CREATE TABLE submissions (
    id          INTEGER PRIMARY KEY,
    user_id     INTEGER NOT NULL REFERENCES users (id),
    exercise    TEXT NOT NULL,
    source      TEXT NOT NULL,
    received_at INTEGER NOT NULL,
    marks       BLOB
);
CREATE INDEX submissions_by_user ON submissions (user_id, exercise, id);
CREATE INDEX submissions_unmarked ON submissions (id) WHERE marks IS NULL;
