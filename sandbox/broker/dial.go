package broker

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/time/rate"
)

// Remote is a broker in another process.
type Remote struct {
	// URL may be several, between commas.
	URL string
	// Credential names a file from [Folder.Add], or a NATS credentials file. Certificates in it replace the system's authorities.
	Credential string
}

// manners keep a connection trying for ever, and make a message fail when it cannot be sent now.
func manners() []nats.Option {
	return []nats.Option{
		nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond), nats.ReconnectJitter(250*time.Millisecond, 500*time.Millisecond),
		nats.ReconnectBufSize(-1), nats.Timeout(10 * time.Second), nats.PingInterval(5 * time.Second), nats.MaxPingsOutstanding(3),
	}
}

// Dial fails if the broker refuses the credential, or is not the one that it pins. A broker that is away is waited for in the background.
func (r Remote) Dial(log *slog.Logger, options ...nats.Option) (*nats.Conn, error) {
	plain, err := r.allowsPlainText()
	if err != nil {
		return nil, err
	}
	proof, trust, err := readCredential(r.Credential)
	if err != nil {
		return nil, err
	}
	secrecy := nats.Secure(trust)
	if plain && trust.RootCAs == nil {
		secrecy = nats.IgnoreDiscoveredServers() // which need not be on loopback
	}
	seldom := &rate.Sometimes{Interval: time.Minute}
	complain := nats.ReconnectErrHandler(func(_ *nats.Conn, err error) {
		if mismatch := r.mismatch(err); mismatch != nil {
			seldom.Do(func() { log.Error("still waiting for the broker", "error", mismatch) })
		}
	})
	options = append(append(manners(), proof, secrecy, complain), options...)
	conn, err := nats.Connect(r.URL, options...)
	switch {
	case err == nil:
		return conn, nil
	case errors.Is(err, nats.ErrAuthorization):
		return nil, r.Refused()
	case r.mismatch(err) != nil:
		return nil, r.mismatch(err)
	}
	log.Warn("waiting for the broker", "url", r.URL, "error", err)
	return nats.Connect(r.URL, append(options, nats.RetryOnFailedConnect(true))...)
}

// mismatch words a failure to connect that waiting will not mend. It is nil for any other.
func (r Remote) mismatch(err error) error {
	switch {
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return fmt.Errorf("the broker at %s is not the one that %s was issued for: %w", r.URL, r.Credential, err)
	case errors.Is(err, nats.ErrSecureConnWanted):
		return fmt.Errorf("the broker at %s does not speak TLS, without which %s is not used", r.URL, r.Credential)
	}
	return nil
}

// Refused words the broker's refusal of the credential.
func (r Remote) Refused() error {
	return fmt.Errorf("the broker at %s refuses %s, which has been revoked or was never given to it", r.URL, r.Credential)
}

func (r Remote) allowsPlainText() (bool, error) {
	plain := true
	for text := range strings.SplitSeq(r.URL, ",") {
		address, err := url.Parse(strings.TrimSpace(text))
		switch {
		case strings.Contains(text, "@"):
			return false, errors.New("the broker's URL holds a password, which other users of this machine could read; give a credential file")
		case err != nil || address.Hostname() == "" || address.Scheme != "tls" && address.Scheme != "nats":
			return false, fmt.Errorf("give the broker as tls://HOST:PORT, not as %q", text)
		}
		ip, _ := netip.ParseAddr(address.Hostname())
		plain = plain && address.Scheme == "nats" && (ip.IsLoopback() || address.Hostname() == "localhost")
	}
	return plain, nil
}

func readCredential(path string) (proof nats.Option, trust *tls.Config, err error) {
	const maxBytes = 1 << 20
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, fmt.Errorf("reading the credential: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(file, maxBytes), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, nil, fmt.Errorf("reading the credential: %w", err)
	}
	// Whatever an editor or a YAML file did to the ends of lines is undone.
	var lines []string
	var token string
	for _, line := range strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		if lines = append(lines, line); strings.HasPrefix(line, "eyJ") && strings.Count(line, ".") == 2 {
			token = line
		} else if key, err := nkeys.FromSeed([]byte(line)); err == nil && token != "" {
			proof = nats.UserJWTAndSeed(token, line)
		} else if err == nil {
			public, _ := key.PublicKey() // every seed has one
			proof = nats.Nkey(public, key.Sign)
		}
	}
	if proof == nil {
		return nil, nil, fmt.Errorf("%s is not a credential, or is damaged: it holds no key; stride credential add makes one", path)
	}
	if trust, err = trustIn(strings.Join(lines, "\n")); err != nil {
		return nil, nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return proof, trust, nil
}

func trustIn(text string) (*tls.Config, error) {
	trust := &tls.Config{MinVersion: tls.VersionTLS12}
	if !strings.Contains(text, "BEGIN CERTIFICATE") {
		return trust, nil
	}
	if trust.RootCAs = x509.NewCertPool(); !trust.RootCAs.AppendCertsFromPEM([]byte(text)) {
		return nil, errors.New("its certificate cannot be read")
	}
	first, _ := pem.Decode([]byte(text))
	if certificate, err := x509.ParseCertificate(first.Bytes); err == nil && certificate.Subject.CommonName == pinnedName {
		trust.ServerName = pinnedName
	}
	return trust, nil
}
