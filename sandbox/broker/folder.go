package broker

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/nats-io/nkeys"
)

// pinnedName is in the broker's certificate in place of a host's, since workers may reach it by any.
const pinnedName = "stride-broker"

// Folder holds a broker's certificate and private key, and a file for each credential with its role and public key.
type Folder string

// FolderIn is the Folder of a server's data.
func FolderIn(dataDir string) Folder { return Folder(filepath.Join(dataDir, "broker")) }

// Holder is a credential that has been issued and not revoked.
type Holder struct {
	Name   string
	Role   Role
	Issued time.Time
	key    string
}

func (f Folder) credentials() string { return filepath.Join(string(f), "credentials") }

func (f Folder) pathOf(name string) (string, error) {
	if name == "" || len(name) > 64 || strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		return "", fmt.Errorf("a credential's name is up to 64 letters, digits, - and _, and %q is not", name)
	}
	return filepath.Join(f.credentials(), name), nil
}

// Add issues a credential, and writes it to a new file, which is its only copy.
func (f Folder) Add(name string, role Role, out string) error {
	record, err := f.pathOf(name)
	if err != nil {
		return err
	}
	certificate, _, err := f.identityParts()
	if err != nil {
		return err
	}
	key, err := nkeys.CreateUser()
	if err != nil {
		return err
	}
	public, _ := key.PublicKey() // a key that was just made has both halves
	seed, _ := key.Seed()
	if err := create(record, fmt.Appendf(nil, "%s %s\n", role, public)); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("there is a credential called %s already; choose another name, or revoke it first", name)
	} else if err != nil {
		return err
	}
	text := fmt.Appendf(nil, "# The Stride %s credential %q. Keep it secret.\n%s\n%s", role, name, seed, certificate)
	if err = create(out, text); errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("%s exists already, and was left as it is", out)
	}
	if err != nil {
		return errors.Join(err, os.Remove(record))
	}
	return nil
}

// Revoke withdraws a credential.
func (f Folder) Revoke(name string) error {
	record, err := f.pathOf(name)
	if err != nil {
		return err
	}
	if err = os.Remove(record); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s has no credential called %s", f, name)
	}
	return err
}

// List gives the credentials by name. It passes over files that are not credentials.
func (f Folder) List() (holders []Holder, err error) {
	entries, err := os.ReadDir(f.credentials())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		record, foreign := f.pathOf(entry.Name())
		info, gone := entry.Info()
		if foreign != nil || gone != nil || entry.IsDir() {
			continue
		}
		text, failure := os.ReadFile(record)
		err = errors.Join(err, failure)
		if fields := strings.Fields(string(text)); len(fields) == 2 && nkeys.IsValidPublicUserKey(fields[1]) {
			holders = append(holders, Holder{entry.Name(), Role(fields[0]), info.ModTime(), fields[1]})
		}
	}
	return holders, err
}

// WriteConfig gives an external NATS server the certificate and the credentials. That server must be started in dir.
func (f Folder) WriteConfig(dir string) error {
	holders, err := f.List()
	if err != nil {
		return err
	} else if len(holders) == 0 { // NATS would take no users to mean no authentication
		return fmt.Errorf("%s has no credentials; add them first", f)
	}
	certificate, key, err := f.identityParts()
	if err != nil {
		return err
	}
	config := []byte(`# Written by stride credential nats-config. Start nats-server in this folder.
port: 4222
jetstream { max_memory_store: 256MB }
tls { cert_file: "broker.crt", key_file: "broker.key", timeout: 10 }
authorization {
  timeout: 10
  users: [
`)
	for _, holder := range holders {
		publish, subscribe := holder.Role.subjects()
		config = fmt.Appendf(config, "    # %s\n    { nkey: %q, permissions: { publish: %s, subscribe: %s } }\n", holder.Name, holder.key, list(publish), list(subscribe))
	}
	return errors.Join(
		os.MkdirAll(dir, 0o700),
		os.WriteFile(filepath.Join(dir, "broker.crt"), certificate, 0o600),
		os.WriteFile(filepath.Join(dir, "broker.key"), key, 0o600),
		os.WriteFile(filepath.Join(dir, "nats.conf"), append(config, "  ]\n}\n"...), 0o600),
	)
}

func list(subjects []string) string { return `["` + strings.Join(subjects, `", "`) + `"]` }

func (f Folder) identityParts() (certificate, key []byte, err error) {
	identity, err := f.identity()
	if err != nil {
		return nil, nil, err
	}
	first, key := pem.Decode(identity)
	if first == nil {
		return nil, nil, fmt.Errorf("the certificate in %s is damaged", f)
	}
	return pem.EncodeToMemory(first), key, nil
}

// identity is the certificate and then its key, which are made when they are first needed.
func (f Folder) identity() ([]byte, error) {
	path := filepath.Join(string(f), "identity.pem")
	if identity, err := os.ReadFile(path); !errors.Is(err, fs.ErrNotExist) {
		return identity, err
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	// It is pinned, so an expiry would add nothing but an outage.
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: pinnedName}, DNSNames: []string{pinnedName},
		NotBefore: time.Now().AddDate(-1, 0, 0), NotAfter: time.Now().AddDate(100, 0, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	certificate, unsigned := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	secret, err := x509.MarshalPKCS8PrivateKey(key)
	if err = errors.Join(unsigned, err, os.MkdirAll(f.credentials(), 0o700)); err != nil {
		return nil, err
	}
	identity := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret})...)
	// A link appears whole, and only once if a server and a command start together.
	draft := path + "." + rand.Text()
	defer os.Remove(draft)
	if err = create(draft, identity); err == nil {
		err = os.Link(draft, path)
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return os.ReadFile(path)
}

// create writes a private file that must not exist yet.
func create(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
