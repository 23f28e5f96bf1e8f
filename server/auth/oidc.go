package auth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

// OpenIDConfig names an OpenID Connect provider, if Issuer is set.
type OpenIDConfig struct {
	Issuer, ClientID, ClientSecret string
	// Claim is matched with the logins on rosters. If it is "email", the provider must say that it has verified it.
	Claim string
}

// OpenID signs people in by the authorization code flow, with PKCE. It is safe for concurrent use.
type OpenID struct {
	config   OpenIDConfig
	client   *http.Client
	provider atomic.Pointer[oidc.Provider]
}

// NewOpenID does not reach the provider, so that a server starts and takes passwords while that is down.
func NewOpenID(config OpenIDConfig) (*OpenID, error) {
	issuer, err := url.Parse(config.Issuer)
	if err != nil || issuer.Scheme != "https" && issuer.Hostname() != "localhost" && !net.ParseIP(issuer.Hostname()).IsLoopback() {
		return nil, fmt.Errorf("the OpenID provider's address %q must begin with https://, or anybody on the way could sign in as anybody", config.Issuer)
	}
	return &OpenID{config: config, client: &http.Client{Timeout: 15 * time.Second}}, nil
}

func (o *OpenID) discover(ctx context.Context, callback string) (*oidc.Provider, *oauth2.Config, error) {
	provider := o.provider.Load()
	if provider == nil {
		var err error
		if provider, err = oidc.NewProvider(ctx, o.config.Issuer); err != nil {
			return nil, nil, err
		}
		o.provider.Store(provider)
	}
	return provider, &oauth2.Config{
		ClientID: o.config.ClientID, ClientSecret: o.config.ClientSecret, Endpoint: provider.Endpoint(),
		RedirectURL: callback, Scopes: []string{oidc.ScopeOpenID, "email", "profile"},
	}, nil
}

// Begin returns where to send the browser, and a secret that only that browser may keep for Finish.
func (o *OpenID) Begin(ctx context.Context, callback string) (address, secret string, err error) {
	_, client, err := o.discover(oidc.ClientContext(ctx, o.client), callback)
	if err != nil {
		return "", "", err
	}
	state, nonce, verifier := rand.Text(), rand.Text(), oauth2.GenerateVerifier()
	return client.AuthCodeURL(state, oidc.Nonce(nonce), oauth2.S256ChallengeOption(verifier)), state + "." + nonce + "." + verifier, nil
}

// Identity is whom a provider vouches for. Login is empty if it does not vouch for the configured claim.
type Identity struct{ Subject, Login string }

// ErrForeignReply says that a provider's reply is not to a sign-in that this browser began.
var ErrForeignReply = errors.New("the reply does not belong to this browser's sign-in")

// Finish checks the provider's reply.
func (o *OpenID) Finish(ctx context.Context, callback, secret, state, code string) (Identity, error) {
	kept := strings.Split(secret, ".")
	if len(kept) != 3 || subtle.ConstantTimeCompare([]byte(kept[0]), []byte(state)) != 1 {
		return Identity{}, ErrForeignReply
	}
	ctx = oidc.ClientContext(ctx, o.client)
	provider, client, err := o.discover(ctx, callback)
	if err != nil {
		return Identity{}, err
	}
	tokens, err := client.Exchange(ctx, code, oauth2.VerifierOption(kept[2]))
	if err != nil {
		return Identity{}, err
	}
	raw, _ := tokens.Extra("id_token").(string)
	token, err := provider.Verifier(&oidc.Config{ClientID: o.config.ClientID}).Verify(ctx, raw)
	if err != nil {
		return Identity{}, err
	} else if token.Nonce != kept[1] {
		return Identity{}, ErrForeignReply
	}
	var claims map[string]any
	if err := token.Claims(&claims); err != nil {
		return Identity{}, err
	}
	// The library leaves these checks of the standard to its caller.
	if party, named := claims["azp"]; token.Subject == "" || named && party != o.config.ClientID {
		return Identity{}, errors.New("the ID token names nobody, or was issued to another client")
	}
	// Google spells its own name in two ways, so the token's spelling is not used.
	identity := Identity{Subject: o.config.Issuer + " " + token.Subject, Login: o.login(claims)}
	if identity.Login != "" || provider.UserInfoEndpoint() == "" {
		return identity, nil
	}
	// In this flow, the standard lets a provider keep any claim for its UserInfo endpoint.
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return Identity{}, err
	} else if info.Subject != token.Subject {
		return Identity{}, errors.New("the provider's UserInfo is about somebody else")
	}
	clear(claims)
	err = info.Claims(&claims)
	identity.Login = o.login(claims)
	return identity, err
}

// login is empty unless one set of claims vouches for it.
func (o *OpenID) login(claims map[string]any) string {
	login, _ := claims[o.config.Claim].(string)
	// Some providers send the truth value as a string.
	unverified := o.config.Claim == "email" && fmt.Sprint(claims["email_verified"]) != "true"
	// In lower case, the dotted I and the Kelvin sign would pass for letters of somebody else's login.
	if unverified || strings.ContainsAny(login, "\u0130\u212a") {
		return ""
	}
	return login
}
