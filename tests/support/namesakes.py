"""Two operators whose host code defines the same names, with bodies that differ in one digit."""

from support.tiny import tiny_operator

# Each kind of definition gives one digit of the answer.
ANSWERS = {"one": 111111, "two": 222222}
_SHARED = """#include <vector>
inline int Function() { return DIGIT; }
template <typename T> T Template() { return DIGIT; }
struct Class { virtual int Virtual() { return DIGIT; } };
inline int variable = DIGIT;
inline int& Static() { static int value = DIGIT; return value; }
struct Element { int value = DIGIT; };
static int Answer()
{
    Class object, *pointer = &object;
    return Function() + 10 * Template<int>() + 100 * pointer->Virtual() + 1000 * variable + 10000 * Static() +
           100000 * std::vector<Element>(3)[2].value;
}
"""
_EXPORT = 'extern "C" __attribute__((visibility("default"))) int aclnn{}Answer() {{ return Answer(); }}\n'


def write_namesakes(workspace):
    for name, answer in ANSWERS.items():
        code = _SHARED.replace("DIGIT", str(answer % 10))
        files = {"op_api/answer.cpp": code + _EXPORT.format(name.title())}
        tiny_operator(workspace / "math", name, "Answer()", code, files=files)
    return workspace
