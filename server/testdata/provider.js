// An OpenID provider on loopback, for the test of signing in. It prints its issuer, and ends when its input does.
// A login is NAME:EMAIL, and the address is verified unless the name is "unverified".
// For the name "thin", only the UserInfo endpoint says that it is.

import { createServer } from "node:http";
import process from "node:process";
import Provider from "oidc-provider";

const server = createServer().listen(0, "127.0.0.1", () => {
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const provider = new Provider(issuer, {
    clients: [{ client_id: "stride", client_secret: "a secret", redirect_uris: [process.argv[2]] }],
    claims: { email: ["email", "email_verified"] },
    conformIdTokenClaims: false,
    pkce: { required: () => true },
    findAccount: (_, accountId) => {
      const [name, email] = accountId.split(":");
      const verified = (use) => (name === "thin" && use === "id_token" ? undefined : name !== "unverified");
      return { accountId, claims: (use) => ({ sub: accountId, email, email_verified: verified(use) }) };
    },
  });
  server.on("request", provider.callback());
  console.log(`issuer ${issuer}`);
});
process.stdin.on("end", () => process.exit()).resume();
