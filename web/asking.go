package web

import "stride/server/store"

// Questions lists what the class has asked, and the curated answers.
type Questions struct {
	Frame
	Asked []store.Question
	// More says that older questions are left out.
	More   bool
	Topics []Topic
}

// Topic is the curated answers of one lesson.
type Topic struct {
	Title   string
	Answers []Link
}

// Answer is a curated answer that comes with the course.
type Answer struct {
	Sheet
	From   Link
	AskURL string
}

// Attachment is a cell and its result, as they were when a question was asked.
type Attachment struct {
	Code   string
	Output *Output
	// Guarded says that it answers an exercise, so that other students do not get it.
	Guarded bool
}

// Ask is the form for a new question.
type Ask struct {
	Frame
	Question   store.Question
	From       []Link
	Attachment *Attachment
}

// Thread is a question and its replies.
type Thread struct {
	Frame
	Question   store.Question
	From       []Link
	Attachment *Attachment
	Replies    []store.Reply
}

// Entry is a curated answer that the class's staff wrote.
type Entry struct {
	Frame
	Entry store.Entry
	From  []Link
}

// EntryForm edits one. Kinds are the findings that it can be linked from.
type EntryForm struct {
	Frame
	Entry store.Entry
	Kinds []string
}
