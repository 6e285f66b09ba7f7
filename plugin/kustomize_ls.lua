-- Not the config's `on_attach`, which a user's own would replace.
vim.api.nvim_create_autocmd('LspAttach', {
  group = vim.api.nvim_create_augroup('kustomize_ls', {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'kustomize_ls' then
      require('kustomize_ls').attach(client, event.buf)
    end
  end,
})
