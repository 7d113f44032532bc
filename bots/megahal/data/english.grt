# A conversation's first reply grows from one of these if the other party gave no keyword.
hello
hey
hi
hiya
howdy
