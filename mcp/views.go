package mcp

var viewTools []tool
