from winohunt.cli import main

main()
