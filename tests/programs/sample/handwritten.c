/* A kernel in assembly whose unwinding rules are missing or, with -DWRONG, do not tell of its
 * frame.
 */
#include "work.h"

#ifdef WRONG
#define RULES(directive) directive
#else
#define RULES(directive)
#endif

void kernel(long count);
__asm__(".globl kernel; .type kernel, @function; kernel:" RULES(
    ".cfi_startproc;") "push %rbx; sub $9000, %rsp; movq $0, (%rsp);"
                       "1: dec %rdi; jnz 1b;"
                       "add $9000, %rsp; pop %rbx; ret;" RULES(
                           ".cfi_endproc;") ".size kernel, . - kernel");

NOINLINE void driver(void)
{
    struct timespec t;
    for (double end = CPU_NOW(t) + 0.05; CPU_NOW(t) < end;)
        kernel(1000000);
}

int main(void)
{
    driver();
    return 0;
}
