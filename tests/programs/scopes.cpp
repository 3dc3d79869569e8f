#include <treering/probe.h>

int main()
{
    tr_region outer("outer");
    for (int i = 0; i < 3; i++) {
        try {
            tr_region inner("inner");
            throw 0;
        } catch (int) {
            continue;
        }
    }
}
