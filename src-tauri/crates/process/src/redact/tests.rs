//! What is masked, and what is left alone.

use super::*;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn masked(variables: &[(&str, &str)], text: &str) -> String {
    let variables = variables.iter().map(|&(name, value)| (name.to_owned(), value.to_owned()));
    let mut text = text.to_owned();
    Redactor::new(variables, &[r"acct\s+\d{6}".to_owned()]).unwrap().edit(&mut text);
    text
}

#[test]
fn values_of_variables_named_for_secrets_are_masked() {
    for name in
        ["API_TOKEN", "PGPASSWORD", "stripe_key", "CLIENT_SECRETS", "DB_PASS", "SECRETVALUE", "MYKEY2"]
    {
        assert_eq!(masked(&[(name, "plum-tree-9")], "a plum-tree-9."), format!("a [redacted: {name}]."));
    }
}

#[test]
fn addresses_that_let_anyone_in_are_masked() {
    let address = "https://plum@example.test/7";
    for name in ["SLACK_WEBHOOK_URL", "SENTRY_DSN", "DB_CONNECTION_STRING"] {
        assert_eq!(masked(&[(name, address)], address), format!("[redacted: {name}]"));
        assert_eq!(masked(&[], &format!("{name}={address}")), format!("{name}=[redacted: {name}]"));
    }
}

#[test]
fn harmless_variables_are_left_alone() {
    let harmless = [
        ("KEYBOARD", "dvorak-programmer"),
        ("SSH_AUTH_SOCK", "/run/user/1000/agent"),
        ("TLS_KEY_FILE", "certs/server.pem"),
        ("SIGNING_KEY", "/etc/app/signing.pem"),
        ("GIT_AUTHOR_EMAIL", "someone@example.test"),
        ("TOKENIZERS_PARALLELISM", "disabled"),
        ("WEBHOOK_EVENT", "order.completed"),
        ("PWD", "/nowhere/at/all"),
        ("STRIPE_KEY", "seven77"),
    ];
    for (name, value) in harmless {
        let text = format!("{name}={value}");
        assert_eq!(masked(&harmless, &text), text);
    }
}

#[test]
fn well_known_shapes_are_masked() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let key = format!("-----BEGIN PRIVATE KEY-----\n{}\nQUJD\n-----END PRIVATE KEY-----", "QUJD".repeat(16));
    let cases = [
        (token.as_str(), "[redacted: token]"),
        ("> authorization: Bearer abc.def\r", "> authorization: Bearer [redacted: authorization]\r"),
        (r#"{"Authorization": "Basic dTpw"}"#, r#"{"Authorization": "Basic [redacted: authorization]"}"#),
        ("map[Authorization:[Bearer plum9]]", "map[Authorization:[Bearer [redacted: authorization]]]"),
        (r#""Authorization":["Basic dTpw"]"#, r#""Authorization":["Basic [redacted: authorization]"]"#),
        (
            r#""Authorization":[]string{"Basic dTpw"}"#,
            r#""Authorization":[]string{"Basic [redacted: authorization]"}"#,
        ),
        (r#""Authorization"=>"plum-tree-9-and-more""#, r#""Authorization"=>"[redacted: authorization]""#),
        (
            "https://hooks.slack.com/services/T0/B0/plumplumplumplum",
            "https://hooks.slack.com/services/[redacted: token]",
        ),
        ("postgres://app:p@ss@db:5432/x", "postgres://app:[redacted: password]@db:5432/x"),
        ("export MY_TOKEN='two words'; ls", "export MY_TOKEN='[redacted: MY_TOKEN]'; ls"),
        ("for acct 123456", "for [redacted: pattern]"),
        (
            key.as_str(),
            "-----BEGIN PRIVATE KEY-----\n[redacted: private key]\n[redacted: private key]\n-----END PRIVATE KEY-----",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(masked(&[], text), expected);
        assert_eq!(masked(&[], expected), expected, "masking twice changes nothing");
    }
}

#[test]
fn text_that_only_mentions_a_secret_is_left_alone() {
    let texts = [
        r#"curl -H "Authorization: Bearer $TOKEN" http://localhost:3000/a@b"#,
        "export API_TOKEN=$(cat token.txt) DB=postgres://app:$PASSWORD@db",
        "authorization: failed for this user",
        "--password PASSWORD, --token <TOKEN>: --secret is required, --no-password -p8080 --token $TOKEN",
        "task-runner-with-a-very-long-name acct\n123456",
    ];
    for text in texts {
        assert_eq!(masked(&[], text), text);
    }
}

#[test]
fn colour_codes_do_not_hide_a_secret() {
    let secret = [("A_TOKEN", "plum-tree-9")];
    assert_eq!(masked(&secret, "\x1b[31mplum\x1b[0m-tree-9!"), "\x1b[31m[redacted: A_TOKEN]\x1b[0m!");
    assert_eq!(masked(&secret, "\x1b]8;;x:plum-tree-9\x07go"), "\x1b]8;;x:[redacted: A_TOKEN]\x07go");
}

#[test]
fn overlapping_secrets_leave_nothing_of_either() {
    assert_eq!(masked(&[("A_KEY", "abcdefgh"), ("B_KEY", "efghijkl")], "abcdefghijkl"), "[redacted: A_KEY]");
}

#[test]
fn a_bad_pattern_is_named() {
    let error = Redactor::new([], &["(".to_owned()]).err().unwrap();
    assert!(error.to_string().starts_with("the redaction pattern `(` is not"));
}

#[test]
fn literal_assignments_are_found_in_a_script() {
    let found = secret_assignments("PORT=80808080 A_KEY=\"plum tree\" B_KEY=$(cat somewhere) run");
    assert_eq!(found, [("A_KEY".to_owned(), "plum tree".to_owned())]);
}

#[test]
fn a_secret_that_a_command_sends_is_found_unless_it_is_a_plain_word() {
    let found = secret_assignments(
        r#"curl -H 'X-Api-Key: plum-tree-9' -d '{"password":"incorrect"}' 'h?sort_key=created_at'"#,
    );
    assert_eq!(found, [("X-Api-Key".to_owned(), "plum-tree-9".to_owned())]);
}

#[test]
fn a_secret_that_follows_its_option_is_found() {
    let found = secret_assignments(
        "curl -u ann:plum-tree-1 -b 'sid=plum-tree-2' h; login --api-token plum-tree-3 --user ann-marie-4",
    );
    let values: Vec<_> = found.iter().map(|(_, value)| value).collect();
    assert_eq!(values, ["plum-tree-1", "plum-tree-2", "plum-tree-3"]);
}

#[test]
fn a_long_value_is_masked_to_its_end() {
    assert_eq!(masked(&[], &format!("?token={}&a=1", "z".repeat(9000))), "?token=[redacted: token]&a=1");
}

/// In each case, what must be masked is between `«` and `»`.
#[test]
fn the_value_of_a_secrets_name_is_masked_in_every_syntax() {
    let cases = [
        "> X-Api-Key: «plum»\r\n> Accept: */*\r",
        "> Password: «swordfish»",
        "* [HTTP/2] [1] [x-auth-token: «Bearer plum»]",
        "curl -H 'X-Api-Key:«plum»' -H \"apikey: «fig»\" localhost",
        "> Cookie: sid=«plum»; theme=«\"dark\"»\r",
        "< Set-Cookie: sid=«plum==»; Path=/; Expires=Wed, 21 Oct 2026 07:28:00 GMT; HttpOnly",
        r#"* Added cookie sid="«plum»" for domain localhost, path /, expire 0"#,
        r#"{"set-cookie": ["a=«1»; Path=/", "b=«2»; Secure"], "n": 1}"#,
        r#"{"user":"ann","password":"«a \"b\" \\»","accessToken": "«x»", "client_secret" : «123456»}"#,
        r#"{"body":"{\"password\":\"«a\\\"b»\",\"user\":\"ann\"}"}"#,
        r#"{"refresh_token": "«cut short»"#,
        "{'password': '«two words»', 'n': 1} { apiKey: '«plum»' } {\"pwd\"=>\"«fig»\"}",
        "[('Server', 'x'), ('Set-Cookie', 'sid=«plum»; Path=/'), ('X-Api-Key', '«fig»')] ['token', 'word']",
        "map[Accept:[*/*] X-Api-Key:[«plum»]]",
        "user=ann&password=«hunter2»&password_confirmation=«hunter2»&pass=«fig»&next=%2F",
        "user[password]=«plum»&user%5Bpassword2%5D=«fig»",
        "\"GET /a?api_key=«plum»&q=pears&key=«0123456789abcdef» HTTP/1.1\" 200",
        "Location: /done#access_token=«plum»&token_type=bearer",
        "http://h/?X-Amz-Signature=«0123456789abcdef»&page=2",
        "deploy --client-secret=«plum» --force; DB_PASSWORD=«fig» run",
        "password: «hunter2»\naws_secret_access_key = «plum/tree/9»\nsecret_key_base: \"«fig»\"",
        "password=«$ecret1»",
        "db:\r\n  password: «sunshine»\r\n  - client_secret: «changeme» # for now\r\n[mail]\npasswd = «dragon»",
        "spring.datasource.password: «sunshine»",
        "+ psql --password «sunshine» --user ann\n+ login --passphrase «dragon»",
        "+ python3 price.py --password «S3cr3tPw» --api-token '«two words»' --user ann7",
        "+ curl -s -u ann:«S3cr3t» localhost | docker run -u 1000:1000 app",
    ];
    let label = regex::Regex::new(r"\[redacted: [^\]]+\]").unwrap();
    let marked = regex::Regex::new("«[^»]*»").unwrap();
    for case in cases {
        let once = masked(&[], &case.replace(['«', '»'], ""));
        assert_eq!(label.replace_all(&once, "…"), marked.replace_all(case, "…"));
        assert_eq!(masked(&[], &once), once, "masking twice changes nothing");
    }
}

#[test]
fn ordinary_output_is_left_alone() {
    let texts = [
        r#"{"token_type":"Bearer","max_tokens":4096,"has_password":true,"password":null,"token":""}"#,
        r#"{"key":"user_profile_page_2","sort_key":"created_at","author":"ann","bypass":"yes","monkey":"0123456789abcdef"}"#,
        r#"{"password":["This field is required."],"password_changed_at":"2026-03-14","secret":"****"}"#,
        "> Idempotency-Key: 0123456789abcdef\n< Vary: Cookie\n< WWW-Authenticate: Basic realm=\"shop\"",
        "< Set-Cookie: sid=; Max-Age=0",
        "--- PASS: TestLogin2WithAnExpiredSession (0.00s)\npass=12 fail=0\ntests/test_token.py::test_bad_password: FAILED",
        "test token::tests::expiry2 ... ok\nbin/token:1234: warning\nsrc/secret.rs:12:5",
        "Unexpected token: }\npassword: is required\ntoken: expired.\ncookie: not found\nPassword: ",
        "password: ok\nSign in with a wrong password: refused\nerror: --password needs a value",
        "    token = load_the_token_of_v2(user)\n    if password == hash2:",
        "usage: set KEY=VALUE --token=<token>",
        r#"curl -H "X-Api-Key: $KEY" -d "password=${pw}&token=$(cat t)" -H "Cookie: sid=$SID""#,
        r#"Console contains "token=" and console contains "password:" too"#,
    ];
    for text in texts {
        assert_eq!(masked(&[], text), text);
    }
}

const SYNTAXES: [&str; 7] = [
    "> X-NAME: VALUE\r\n",
    "{\"id\":1,\"NAME\":\"VALUE\"} ",
    "{\n  \"NAME\" : \"VALUE\"\n}\n",
    "\"{\\\"NAME\\\":\\\"VALUE\\\"}\" ",
    "id=1&user%5BNAME%5D=VALUE&page=2 ",
    "GET /a?NAME=VALUE HTTP/1.1 ",
    "< Set-Cookie: NAME=VALUE; Path=/\n",
];
const NAMES: [&str; 6] = ["password", "access_token", "clientSecret", "Api-Key", "API_KEY", "new_password2"];

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn only_the_value_is_masked_however_the_output_is_split(
        fields in prop::collection::vec((select(&SYNTAXES[..]), select(&NAMES[..]), "Z[a-zA-Z0-9._~-]{0,40}"), 1..4),
        size in 1..30usize,
    ) {
        let (mut text, mut expected) = (String::new(), String::new());
        for (syntax, name, value) in fields {
            text += &syntax.replace("NAME", name).replace("VALUE", &value);
            expected += &syntax.replace("NAME", name).replace("VALUE", "…");
        }
        let stored = Arc::<std::sync::Mutex<Vec<u8>>>::default();
        let sink = stored.clone();
        let console = crate::Console::new(Redactor::default(), move |_, text| sink.lock().unwrap().extend(text));
        for piece in text.as_bytes().chunks(size) {
            console.write(0, countersign_model::Stream::Stdout, piece);
            // As after a pause, which ends the line that is shown.
            console.flush();
        }
        drop(console);
        let stored = String::from_utf8(stored.lock().unwrap().clone()).unwrap().replace('\n', "");
        let label = regex::Regex::new(r"\[redacted: [^\]]+\]").unwrap();
        prop_assert_eq!(label.replace_all(&stored, "…"), expected.replace('\n', ""));
    }

    #[test]
    fn any_text_keeps_its_lines(pieces in prop::collection::vec(select(&SCRAPS[..]), 0..14)) {
        let text = pieces.concat();
        prop_assert_eq!(masked(&[], &text).matches('\n').count(), text.matches('\n').count());
        prop_assert!(Redactor::default().settled_text(text.as_bytes()) <= text.len());
    }
}

const SCRAPS: [&str; 18] = [
    "token", "Cookie", "X-", "=", "=", ":", ": ", "\"", "\\", "'", "[", "]", "\n", "> ", "é", "a1", ";",
    "\x1b[0m",
];
