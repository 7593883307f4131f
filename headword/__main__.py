from headword.cli import main

main()
