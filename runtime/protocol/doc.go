// Package protocol is what a supervisor and a runner say to each other.
//
// A runner is the sandboxed process that holds a learner's code. Its supervisor
// sends it Commands and reads Reports, over any pair of byte streams. A runner
// works on one Job at a time: it streams Output, Display, Event and Record
// reports, may ask for C text to be compiled, and ends the job with one Result.
//
// A program or exam job needs a fresh runner. Cell jobs build on one another
// in the same runner. Editor jobs leave nothing behind.
//
// A supervisor trusts nothing that a runner sends: messages are bounded in
// size, and limits are enforced from outside.
package protocol
