/* What GitHub Actions and GitLab CI tell a job. */
#pragma once

/** The value of the first of these variables that is set; NULL if none is. An empty one counts as
 *  not set, as secrets are empty in a fork's pull request. */
#define tr_variable(...) tr_first_variable((const char *[]){__VA_ARGS__, NULL})
const char *tr_first_variable(const char *const *names);

/** The number of the job's pull request on GitHub, which GitLab's CI may run too, and of its merge
 *  request on GitLab; 0 if there is none. */
int tr_ci_pull_request(void);
int tr_ci_merge_request(void);

/** The commit that GitHub's event is about, as a new text; NULL if it names none. On a pull
 * request, GITHUB_SHA is not that, but a merge that no one sees. */
char *tr_ci_event_commit(void);
