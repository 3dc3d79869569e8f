#include "data/vocabulary/words.h"

#include "data/vocabulary/units.h"

/* Each word stands between blanks, and stands for its plural too. */
static const struct {
    uint32_t classes;
    const char *words;
} DICTIONARY[] = {
    {TR_WORD_RANK, " rank proc process task pe np mpi jobsize world proceso processo processi "
                   "prozesse processus locale resource "},
    {TR_WORD_THREAD, " thread thr nt omp openmp pthread hilo hebra "},
    {TR_WORD_CORE, " core cpu processor worker nucleo kerne executor "},
    {TR_WORD_GPU, " gpu device gcd "},
    {TR_WORD_NODE, " node host socket nodo knoten "},
    {TR_WORD_NUMBER, " n num number numero no nb nr of de count total tot used active all logical "
                     "physical compute parallel "},
    {TR_WORD_SIZE, " size nx ny nz resolution grid mesh problem dim dimension length width height "
                   "block "},
    {TR_WORD_WORK,
     " cell zone element atom particle dof unknown point site voxel pixel body bodies "
     "photon flop lup update op operation item sample row request query queries "
     "token image message msg event edge "},
    {TR_WORD_STEP, " step timestep iteration iter it cycle epoch frame tau year yr ps fs "},
    {TR_WORD_PHASE, " main solve solver solution assemble assembly compute computation comp calc "
                    "calculation kernel fft force pair neigh neighbor neighbour kspace update "
                    "integrate integration hydro gravity physics dynamics advection diffusion "
                    "factor factorization precond preconditioner interpolation residual flux "
                    "stencil boundary sort merge loop "},
    {TR_WORD_PHASE | TR_WORD_OVERHEAD,
     " setup init initialize initialization initialisation startup finalize cleanup io comm "
     "communication halo exchange wait sync barrier scatter gather reduce allreduce bcast "
     "broadcast send recv transfer input output checkpoint regrid partition overhead idle other "
     "preprocess preprocessing postprocess postprocessing "},
    {TR_WORD_REPEAT, " run trial rep repeat repetition attempt try test exp experiment sample "
                     "measurement iteration iter epoch round "},
    {TR_WORD_VARIANT,
     " version commit compiler variant backend machine cluster platform mode method "
     "algorithm implementation impl scheme config configuration schedule seed "
     "limit timeout dt gcc clang intel icc gnu cray nvhpc llvm cuda hip sycl "
     "openacc kokkos hybrid naive optimized static dynamic guided "},
    {TR_WORD_TIME, " time timing duration latency tiempo tempo temps zeit grind grindtime "},
    {TR_WORD_TIME | TR_WORD_WHOLE,
     " elapsed wall walltime wallclock runtime real tts makespan laufzeit "},
    {TR_WORD_WHOLE, " total tot overall whole all aggregate execution exec taken clock "},
    {TR_WORD_PROCESSOR_TIME, " cpu user sys "},
    {TR_WORD_REFERENCE, " serial sequential seq baseline reference ref "},
    {TR_WORD_RATE, " throughput bandwidth bw rate speed perf performance fps iops qps tps rps mbps "
                   "gbps mips mops gops mlups glups mflups gteps mteps sypd sdpd mflops gflops "
                   "tflops pflops "},
    {TR_WORD_RATE | TR_WORD_MERIT, " fom merit "},
    {TR_WORD_SPEEDUP, " speedup spdup acceleration aceleracion "},
    {TR_WORD_EFFICIENCY, " efficiency efficiencies eff eficiencia efficienza effizienz "},
    {TR_WORD_COST, " memory mem rss maxrss hwm ram footprint heap energy joule cost instruction "
                   "miss papi alloc allocation "},
    {TR_WORD_COST | TR_WORD_WORK, " byte kb mb gb tb kib mib gib tib "},
    {TR_WORD_CALLS, " call visit lap "},
    {TR_WORD_SHARE, " percent percentage pct fraction frac ratio share util utilization "
                    "utilisation imbalance ipc cpi accuracy "},
    {TR_WORD_SPREAD, " std stdev stddev sd deviation variance var err error stderr sem ci sigma "
                     "cv iqr "},
    {TR_WORD_IDEAL, " ideal perfect theoretical expected predicted amdahl gustafson "},
    {TR_WORD_VALUE, " value actual measured observed result score "},
    {TR_WORD_PER, " per "},
    {TR_WORD_STATISTIC,
     " avg average mean median med min minimum best max maximum worst peak hwm "},
};

static void *index_dictionary(G_GNUC_UNUSED void *unused)
{
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(DICTIONARY); i++) {
        g_auto(GStrv) words = g_strsplit(DICTIONARY[i].words, " ", -1);
        for (char **word = words; *word; word++) {
            uint32_t classes = GPOINTER_TO_UINT(g_hash_table_lookup(index, *word));
            if (**word)
                g_hash_table_insert(index, (char *)g_intern_string(*word),
                                    GUINT_TO_POINTER(classes | DICTIONARY[i].classes));
        }
    }
    return index;
}

/* Telling whether a text is a table asks this thousands of times. */
static uint32_t look_up(tr_str word)
{
    static GOnce once = G_ONCE_INIT;
    char text[sizeof(tr_word){0}.text + 1] = "";
    memcpy(text, word.at, word.size);
    void *classes = g_hash_table_lookup(g_once(&once, index_dictionary, NULL), text);
    return GPOINTER_TO_UINT(classes) | (tr_time_unit(text) ? TR_WORD_TIME_UNIT : 0);
}

static uint32_t classes_of(tr_str word)
{
    uint32_t classes = look_up(word);
    if (!classes && word.size > 2 && word.at[word.size - 1] == 's')
        classes = look_up((tr_str){word.at, word.size - 1});
    if (!classes && word.size > 4 && memcmp(word.at + word.size - 3, "ses", 3) == 0)
        classes = look_up((tr_str){word.at, word.size - 2});
    return classes;
}

static void add_word(tr_words *words, tr_str text, uint32_t classes)
{
    if (words->count == G_N_ELEMENTS(words->at))
        return;
    tr_word *word = &words->at[words->count++];
    *word = (tr_word){.classes = classes};
    memcpy(word->text, text.at, MIN(text.size, sizeof word->text - 1));
}

/* Short words would be found inside any other, so only a leading "n" and a unit at the end count.
 */
static bool may_be_piece(tr_str whole, size_t start, size_t end)
{
    tr_str piece = {whole.at + start, end - start};
    if (piece.size <= 2 && !(end == whole.size || (start == 0 && tr_str_is(piece, "n"))))
        return false;
    uint32_t classes = classes_of(piece);
    return piece.size > 2 || start == 0 ? classes : classes & TR_WORD_TIME_UNIT;
}

/* Adds `text` as known words, each as long as it can be; or adds nothing. */
static bool add_known(tr_words *words, tr_str text)
{
    uint32_t classes = classes_of(text);
    if (classes) {
        add_word(words, text, classes);
        return true;
    }
    size_t end_of[sizeof words->at->text] = {
        0}; /* of the word at each place, if the rest is words too */
    for (size_t start = text.size; start-- > 0;)
        for (size_t end = text.size; end > start && !end_of[start]; end--)
            if ((end == text.size || end_of[end]) && may_be_piece(text, start, end))
                end_of[start] = end;
    for (size_t start = 0; end_of[0] && start < text.size; start = end_of[start]) {
        tr_str piece = {text.at + start, end_of[start] - start};
        add_word(words, piece, classes_of(piece));
    }
    return end_of[0];
}

static void add_letters(tr_words *words, tr_str text)
{
    char lower[sizeof words->at->text] = "";
    tr_str word = {lower, MIN(text.size, sizeof lower - 1)};
    for (size_t i = 0; i < word.size; i++)
        lower[i] = g_ascii_tolower(text.at[i]);
    if (add_known(words, word))
        return;
    tr_str unprefixed = {lower + 1, word.size - 1};
    if (word.size > 3 && strchr("kmgt", *lower) && classes_of(unprefixed) & TR_WORD_WORK) {
        add_word(words, unprefixed, classes_of(unprefixed)); /* "Mcells" */
    } else if (g_str_has_suffix(lower, "time")) {
        add_word(words, (tr_str){lower, word.size - strlen("time")}, 0);
        add_word(words, tr_str_of("time"), TR_WORD_TIME);
    } else {
        add_word(words, word, 0);
    }
}

static bool is_letter(char c)
{
    return g_ascii_isalpha(c) || (unsigned char)c > 127;
}

void tr_split_words(const char *name, tr_words *words)
{
    static const char *const SPELT_OUT[][2] = {
        {"i/o", "io"},
        {"speed-up", "speedup"},
        {"speed up", "speedup"},
        {"speed_up", "speedup"},
        {"time step", "timestep"},
        {"time_step", "timestep"},
        {"run time", "runtime"},
        {"run_time", "runtime"},
        {"run-time", "runtime"},
        {"\u00A0", ""},
        {"/", "per"},
        {"%", "percent"},
        {"#", "number"},
        {"processing unit", "cores"},
        {"processing_unit", "cores"},
        {"node(s)", "nodes"},
        {"core(s)", "cores"},
        {"thread(s)", "threads"},
        {"rank(s)", "ranks"},
    };
    words->count = 0;
    for (const char *at = name, *end = at; *at; at = end) {
        for (size_t i = 0; end == at && i < G_N_ELEMENTS(SPELT_OUT); i++) {
            if (g_ascii_strncasecmp(at, SPELT_OUT[i][0], strlen(SPELT_OUT[i][0])) != 0)
                continue;
            end += strlen(SPELT_OUT[i][0]);
            end += *end == 's' && is_letter(end[-1]) && !is_letter(end[1]);
            if (*SPELT_OUT[i][1])
                add_letters(words, tr_str_of(SPELT_OUT[i][1]));
        }
        if (end > at)
            continue;
        if (g_ascii_isdigit(*at)) {
            end += strspn(at, "0123456789");
            add_word(words, tr_str_between(at, end), TR_WORD_DIGITS);
        } else if (is_letter(*at)) {
            while (is_letter(*end) && !g_str_has_prefix(end, "\u00A0"))
                end++;
            add_letters(words, tr_str_between(at, end));
        } else {
            end++;
        }
    }
}
