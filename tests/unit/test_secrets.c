#include "check.h"

#include "base/secrets.h"
#include "base/secrets_json.h"

/* Each text has its secrets between « and ». */
static char *spell(const char *marked, bool is_redacted)
{
    g_autoptr(GRegex) secret = g_regex_new("«(.*?)»", G_REGEX_DOTALL, 0, NULL);
    return g_regex_replace(secret, marked, -1, 0, is_redacted ? "***" : "\\1", 0, NULL);
}

static const char *const TEXTS[] = {
    "./app --password=«hunter2» --size=10",
    "./app --db-password «letmein» 10",
    "./app '--password=«two words»' 10",
    "PGPASSWORD=«a,b&c» psql",
    "password = \"«two words»\" # comment",
    "{\"accessToken\": \"«abc»\", \"n\": 3}",
    "Server=h;Pwd=«Tr0ub4dor»;Database=d",
    "-O2 -DAPI_KEY=«abc» -DN=4 -DCLIENT_SECRET:STRING=«x1»",
    "-DFLAGS=-DAUTH_TOKEN=«abc» -g",
    "curl -H 'Authorization: Bearer «abc.def»' -u me:«pw» host",
    "PRIVATE-TOKEN: «abc»",
    "postgres://me:«p@ss»@db.invalid/x?sslmode=require",
    "postgres://me:«ab/cd»@db.invalid/x",
    "app/db=postgres%3A%2F%2Fme%3A«p%40ss»%40db.invalid,n=4",
    "redis://:«pw»@db.invalid:6379",
    "https://gitlab-ci-token:«abc»@git.invalid/team/app.git",
    "https://«abc»@git.invalid/team/app.git",
    "https://«0123456789abcdef01234567:x-oauth-basic»@git.invalid/app",
    "https://data.invalid/mesh?key=«abc»&n=4&X-Amz-Signature=«def»",
    "mpiexec -genv API_TOKEN «letmein» -n 4 lmp -var password «letmein» -var n 4",
    "variable password string «letmein»",
    "password index «letmein»", /* what a record has of that line, under the key "variable" */
    "machine db.invalid login me password «hunter2»",
    "mysql -u me -p«pw» db",
    "sshpass -p «pw» ssh host",
    "./app «ghp_madeupmadeupmadeup0» «glpat-madeupmadeupmadeup0» «AKIAIOSFODNN7EXAMPLE»",
    "./app «eyJhbGciOiJub25lIn0.eyJtYWRlIjoidXAifQ.»",
    "read «-----BEGIN RSA PRIVATE KEY-----\nbWFkZSB1cA==\n-----END RSA PRIVATE KEY-----» twice",
    "--pass=«hunter2» --key=«9f8e7d6c5b4a39281706» --password=«123456»",
    "SLURM_JWT=«abc» GITHUB_PAT=«abc» GITHUB_TOKEN_RO=«Zq81xPw» API_KEY_PROD=«Zq81xPw»",
    "starccm+ -power -podkey «abc» --key «3f2a0000-1234-4abc-8def-0123456789ab»",
    "mpirun --mca db_password «letmein» app; setenv API_TOKEN «letmein»",
    "-DAPI_KEY=\\\"«abc»\\\" -DTOKEN='\"«abc»\"' -DSECRET=\"\\\"«abc»\\\"\" -O2",
    "{\\\"password\\\": \\\"«a b»\\\"} password=\"«a\\\"b»\" password=«a'b» n=4",
    "<password>«a b»</password> <Parameter name=\"token\" type=\"string\" value=\"«Zq81xPw»\"/>",
    "{\"name\": \"API_TOKEN\", \"value\": \"«abc»\"} conf['password'] = '«abc»'",
    "Command '['app', '--token', '«abc»', '--password', '--size', '4']' failed",
    "app --password \\\n  «abc» 10",
    "\033[1mpassword:\033[0m «abc»",
    "Invalid API key: «abc», with password '«letmein»'",
    "--db me:«pw»@db.invalid:5432/x https://me@corp.invalid:«pw»@db.invalid/x",
    "sqlplus -s me/«pw»@db; ipmitool -U me -P «pw» sdr; curl -sSu me:«pw» host",
    "token=«Zq81xPw» token=«topsecret» https://data.invalid/?token=«word»",

    "--max_tokens=512 max_token=512 --tokens 4k --tokenizer=bpe --eos-token=</s> token=7",
    "time per token: 12.5 ms, low_pass=20000000",
    "--pass=forward pass=2 --passes=mem2reg --bypass=cache1 --key=uint64 --sort-key=col_a",
    "--password-file=p.txt --no-password in.dat --password --size 4 --token= 100",
    "-DUSE_PASSWORD=ON -DWITH_TOKEN:BOOL=OFF --password=$DB --token=${T} --token={token}",
    "ssh://git@git.invalid:22/app https://host.invalid:8080/a@b docker://ubuntu:22.04@sha256:ab",
    "docker run -u 1000:1000 image",
    "./token input1 --mode token mesh1.dat",
    "wrong password for user",
    "Mesh::refine@plt loop:12@solver.c image:latest@sha256:ab",
    "app/token=word bench[token=sentencepiece] token=16777216",
    "gpaw --mode pw PBE_600eV --pass=loop-unroll-4 --pass LoopVectorize",
    "PASS: test_solver_3d; PASS test_solver_2d; Unexpected token: 'nx_global' at line 3",
    "--password-hash=argon2id --secret-sharing=shamir3 python -u run.py:main",
    "std::vector<token>::size() std::map<int, password> table",
    "Lexer::token::next() std::map<key, value> BM_Hash/key:1024",
    "--auth=kerberos --author=Someone1 --design=level42 --signal=SIGUSR1",
    "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08 task-queue-with-a-long-name",
};

TEST(secrets_are_replaced_and_all_else_stays)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TEXTS); i++) {
        g_autofree char *text = spell(TEXTS[i], false), *expected = spell(TEXTS[i], true),
                        *once = tr_redact(text), *twice = tr_redact(once);
        assert_string_equal(once, expected);
        assert_string_equal(twice, expected);
    }
}

TEST(a_value_in_a_command_ends_with_its_word)
{
    const char *words[] = {"env",
                           "DB_PASSWORD=a b",
                           "app",
                           "--token",
                           "c 'd",
                           "--secret=e,n=4",
                           "sh",
                           "-c",
                           "TOKEN=f app 100",
                           "--url=http://me:g@host/x",
                           NULL};
    g_auto(GStrv) clean = tr_redact_words(NULL, words);
    g_autofree char *line = g_strjoinv("|", clean);
    assert_string_equal(line, "env|DB_PASSWORD=***|app|--token|***|--secret=***|sh|-c|"
                              "TOKEN=*** app 100|--url=http://me:***@host/x");
}

TEST(a_known_secret_is_found_anywhere_unless_it_is_a_common_word)
{
    char *environment[] = {"DEPLOY_TOKEN=Zq81xPw", "DB_PASSWORD=solver",
                           "CACHE_KEY=0123456789abcdef0123",
                           "https_proxy=http://me:Pr0xyPw@proxy.invalid", NULL};
    g_autoptr(tr_secrets) known = tr_secrets_new(environment);
    g_autofree char *line = tr_redact_setting(known, NULL,
                                              "solver Zq81xPw 0123456789abcdef0123 Pr0xyPw"),
                    *output = tr_redact_setting(known, NULL, "solver was refused\n");
    assert_string_equal(line, "solver *** 0123456789abcdef0123 ***");
    assert_string_equal(output, "*** was refused\n");
}

TEST(a_document_keeps_its_other_bytes)
{
    static const char MARKED[] =
        "{ \"key\":\"9f86d081884c7d659a2feaa0c55ad015\",\n\t\"tail\": \"no \\\"«hunter2»\\\"\","
        "\"command\": [\"a\\u00e9\", \"--password\", \"«hunter2»\"], \"time\": 1.50,"
        "\"input\": {\"x\": \"«hunter2»\", \"get --token «abc»\": 1} }";
    g_autofree char *source = spell(MARKED, false), *expected = spell(MARKED, true);
    g_autoptr(GString) text = g_string_new(source);
    assert_true(tr_redact_json_text(text, NULL));
    assert_string_equal(text->str, expected);
    assert_false(tr_redact_json_text(text, NULL));
    assert_true(
        tr_redact_json_text(g_string_assign(text, "{\"in\": {\"password\": 1234 }}"), NULL));
    assert_string_equal(text->str, "{\"in\": {\"password\": \"***\" }}");
}

TEST(a_name_loses_only_what_is_surely_a_secret)
{
    g_autofree char *clean = tr_redact_setting(NULL, "name", "opt pass=unroll4 --token=abc");
    assert_string_equal(clean, "opt pass=unroll4 --token=***");
}

TEST(a_text_need_not_be_unicode)
{
    g_autofree char *clean = tr_redact("\xff token=\xfe\xfd \xfc");
    assert_string_equal(clean, "\xff token=*** \xfc");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(secrets_are_replaced_and_all_else_stays),
        cmocka_unit_test(a_value_in_a_command_ends_with_its_word),
        cmocka_unit_test(a_known_secret_is_found_anywhere_unless_it_is_a_common_word),
        cmocka_unit_test(a_document_keeps_its_other_bytes),
        cmocka_unit_test(a_name_loses_only_what_is_surely_a_secret),
        cmocka_unit_test(a_text_need_not_be_unicode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
