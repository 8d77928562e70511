# press_tab.zsh SHELL PREFIX LINE: types LINE and a tab into a real shell, and prints the result.
zmodload zsh/zpty
export PATH=$2/bin:$PATH TERM=dumb HOME=$PWD
if [[ $1 == bash ]]; then
    zpty shell bash --norc
    zpty -w shell ". ${(q)2}/share/bash-completion/completions/devcheck"
else
    zpty shell zsh -f
    zpty -w shell "fpath=(${(q)2}/share/zsh/site-functions \$fpath); autoload compinit; compinit -u"
fi
# Control-A goes back to the start, to turn the line into one that saves itself.
zpty -w shell "$3"$'\t\001echo >completed '
zpty -w shell exit
zpty -r shell >/dev/null
cat completed && rm completed
