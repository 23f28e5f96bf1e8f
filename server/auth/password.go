// Package auth proves who somebody is, by password or by OpenID Connect.
package auth

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"runtime"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// The bounds on a password, in characters.
const (
	MinPassword = 10
	MaxPassword = 256
)

// The cost of Argon2id, at OWASP's minimum.
const (
	memoryKiB = 19 << 10
	passes    = 2
	costs     = "m=%d,t=%d,p=1"
)

// Hasher works on a few passwords at a time, so that a room signing in together cannot exhaust memory.
type Hasher struct{ slots chan struct{} }

// NewHasher returns a Hasher, which is safe for concurrent use.
func NewHasher() Hasher { return Hasher{make(chan struct{}, max(runtime.GOMAXPROCS(0)/2, 1))} }

func (h Hasher) encode(password string, salt []byte, memoryKiB, passes uint32) string {
	h.slots <- struct{}{}
	defer func() { <-h.slots }()
	// Keyboards differ in how they spell an accented letter.
	key := argon2.IDKey([]byte(norm.NFKC.String(password)), salt, passes, memoryKiB, 1, 32)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$"+costs+"$%s$%s", argon2.Version, memoryKiB, passes, encode(salt), encode(key))
}

// Hash returns a salted hash that names its own costs.
func (h Hasher) Hash(password string) string {
	return h.encode(password, []byte(rand.Text()), memoryKiB, passes)
}

// Matches takes as long for an empty hash as for a real one, so that its time does not tell who has an account.
func (h Hasher) Matches(hash, password string) bool {
	parts := strings.Split(hash, "$")
	if len(parts) != 6 {
		h.Hash(password)
		return false
	}
	var memoryKiB, passes uint32
	salt, err := base64.RawStdEncoding.DecodeString(parts[4])
	if _, costErr := fmt.Sscanf(parts[3], costs, &memoryKiB, &passes); err != nil || costErr != nil {
		return false
	}
	return subtle.ConstantTimeCompare([]byte(h.encode(password, salt, memoryKiB, passes)), []byte(hash)) == 1
}
